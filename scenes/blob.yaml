title: Blobs and jelly
description: Two skins of constant area and a springy block tumble down ramps.
kind: world
duration: 5
colliders:
  - {type: plane, point: [0, 0], normal: [0, 1]}
  - {type: capsule, from: [-3, 3.6], to: [-0.2, 2.6], radius: 0.08}
  - {type: capsule, from: [3, 2.2], to: [0.6, 1.3], radius: 0.08}
  - {type: chain, vertices: [[-3, 0], [-3, 5.5]], radius: 0.05}
  - {type: chain, vertices: [[3, 0], [3, 5.5]], radius: 0.05}
objects:
  - {type: blob, name: large, position: [-2.1, 4.8], radius: 0.6, resolution: 8, compliance: 0.02, damping: 1}
  - {type: blob, name: small, position: [2.2, 4.2], radius: 0.4, resolution: 6, compliance: 0.01, damping: 1}
  - {type: jelly, name: block, position: [-1.2, 1.4], size: [1, 0.75], compliance: 0.01, damping: 1}
