import assert from "node:assert/strict";
import { test } from "node:test";
import { load, near, refuses } from "./library.js";

const kd = await load();

test("a fixed clock gives 60 steps a second at any frame rate, from any origin", () => {
  for (const origin of [0, -5000, 1.8e12])
    for (const rate of [30, 60, 144]) {
      const clock = kd.fixedClock(60);
      let steps = 0;
      for (let frame = 0; frame <= 10 * rate; frame++) steps += clock.tick(origin + (frame * 1000) / rate);
      assert.equal(steps, 600);
      assert.equal(clock.dt, 1 / 60);
      near(clock.time, 10, 1e-12);
    }
});

test("a clock clamps, scales, pauses and single-steps", () => {
  const clock = kd.fixedClock(100);
  clock.tick(0);
  assert.equal(clock.tick(1000), 25);
  near(clock.dropped, 0.75, 1e-9);
  clock.scale = 0.5;
  assert.equal(clock.tick(1050), 2);
  near(clock.alpha, 0.5, 1e-3);
  clock.singleStep();
  assert.deepEqual([clock.paused, clock.tick(1100), clock.tick(1200)], [true, 1, 0]);
  refuses(() => (clock.scale = -1), /scale/);
  refuses(() => clock.tick(NaN), /nowMs/);
  refuses(() => kd.fixedClock(0), /rate/);
  assert.equal(clock.scale, 0.5);
});

test("a variable clock cuts a frame into equal steps", () => {
  const clock = kd.variableClock(0.01);
  clock.tick(0);
  assert.equal(clock.tick(24), 3);
  near(clock.dt, 0.008, 1e-12);
  near(clock.frameDt, 0.024, 1e-12);
});

test("a critically damped spring follows its closed form at any frame rate", () => {
  const omega = 2 * Math.PI;
  const exact = (t) => 1 - (1 + omega * t) * Math.exp(-omega * t);
  for (const rate of [30, 60, 144]) {
    const spring = kd.spring(0, kd.tuningFrequency(1, 1));
    for (let frame = 0; frame < rate / 2; frame++) spring.jump(1, 1 / rate);
    near(spring.value, exact(0.5), 1e-6);
    near(spring.predict(0.25), exact(0.75), 1e-6);
    spring.jump(1, spring.settlingTime() + 1e-3);
    assert.deepEqual([spring.value, spring.velocity, spring.atRest], [1, 0, true]);
  }
});

test("every tuning means what it says", () => {
  const after = (tuning, seconds) => kd.spring(0, tuning).jump(1, seconds);
  near(after(kd.tuningHalfLife(0.2), 0.4), 0.75, 1e-6);
  near(after(kd.tuningRate(3), 1), 1 - Math.exp(-3), 1e-6);
  near(after(kd.tuningDuration(1, 1), 0.5), 2, 1e-5);
  near(after(kd.tuningStiffness(4, 0), 1), 1 - Math.cos(2), 1e-6);
  near(after({ stiffness: 4 }, 1), 1 - Math.cos(2), 1e-6);
  near(kd.spring(0, kd.tuningSmoothTime(0.25)).follow(10, 10), 9.75, 1e-5);
  refuses(() => kd.tuningHalfLife(-1), /time .* must be in range/);
});

test("vectors, angles and rotations go halfway in a half-life", () => {
  const tuning = kd.tuningHalfLife(1);
  const point = kd.springVec3({ x: 0, y: 2 }, tuning).jump({ x: 4, y: 4, z: -2 }, 1);
  near(Math.hypot(point.x - 2, point.y - 3, point.z + 1), 0, 1e-6);
  near(kd.springAngle(2.5, tuning).jump(-3, 1), (2.5 + 2 * Math.PI - 3) / 2, 1e-6);
  const aboutZ = (angle) => ({ x: 0, y: 0, z: Math.sin(angle / 2), w: Math.cos(angle / 2) });
  near(kd.springQuat(aboutZ(0), tuning).jump(aboutZ(2), 1).z, aboutZ(1).z, 1e-6);
});

test("a spring can be kicked and retuned, and a refused change leaves it as it was", () => {
  const spring = kd.spring(0, kd.tuningStiffness(1, 0));
  spring.velocity = 2;
  spring.tuning = { stiffness: 4 };
  refuses(() => (spring.tuning = { stiffness: 9, damping: -1 }), /damping/);
  refuses(() => (spring.tuning = { stiffness: 9, dampng: 1 }), /no field "dampng"/);
  refuses(() => (spring.value = NaN), /finite/);
  refuses(() => spring.follow(0), /dt must be a number/);
  near(spring.jump(0, 0.5), Math.sin(1), 1e-6);
});

test("a jump peaks at its height, and a fling stops where it is aimed", () => {
  const speed = kd.jumpSpeed(5, 10);
  near(speed, 10, 1e-5);
  near(kd.ballistic({ velocity: { x: 0, y: speed }, gravity: { x: 0, y: -10 } }).step(1).y, 5, 1e-5);
  const fling = kd.ballistic({ drag: 4 });
  fling.aim({ x: 3, y: 0 });
  near(fling.velocity.x, 12, 1e-5);
  near(fling.rest().x, 3, 1e-6);
  near(fling.step(10).x, 3, 1e-5);
  refuses(() => kd.ballistic({ drag: -1 }), /drag/);
});

test("a pointer's velocity is in units a second, and zero after a pause or a reset", () => {
  const pointer = kd.pointer();
  for (let time = 0; time <= 80; time += 8) pointer.add(time, { x: 0.5 * time, y: 0 });
  near(pointer.velocity(80).x, 500, 0.01);
  assert.equal(pointer.velocity(200).x, 0);
  pointer.reset();
  assert.equal(pointer.velocity(80).x, 0);
});
