title: A pyramid
description: Twenty rows of boxes stand still and sleep, until a cannonball arrives.
kind: world
duration: 5
view: {center: [2, 5.2], width: 22, height: 11.6}
colliders:
  - {type: plane, point: [0, 0], normal: [0, 1]}
objects:
  - {type: box, name: block, size: [0.5, 0.5], position: [0, 0.25], repeat: {pyramid: 20, spacing: [0.52, 0.5]}}
  - {type: disc, name: ball, radius: 0.6, mass: 15, position: [-8, 3], kinematic: true}
actions:
  - {type: unpin, time: 1.6, targets: [ball]}
  - {type: impulse, time: 1.6, targets: [ball], impulse: [15*25, 15*6]}
