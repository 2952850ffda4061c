title: Cloth over a sphere
description: A sheet falls onto a ball, and drapes.
kind: world
dimensions: 3
duration: 1.5
colliders:
  - {type: plane, point: [0, 0, 0], normal: [0, 1, 0]}
  - {type: sphere, center: [0, 0.6, 0], radius: 0.6, friction: 1}
objects:
  - {type: cloth, name: sheet, origin: [-1, 1.7, -1], u: [2, 0, 0], v: [0, 0, 2], resolution: [32, 32],
     particle_mass: 0.001, radius: 0.015, compliance: 0.02, air_drag: 0.2, air_lift: 0.2}
