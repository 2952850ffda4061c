// The package as `npm run package` builds it, and assertions for its tests.
import assert from "node:assert/strict";
import { KickdriftError, load } from "../package/dist/index.js";

export { load };

export function near(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

export function refuses(call, message, code = "invalid") {
  assert.throws(call, (error) => {
    assert.ok(error instanceof KickdriftError, error);
    assert.match(error.message, message);
    assert.equal(error.code, code);
    return true;
  });
}
