title: A rope bridge
description: It bears a light ball, and breaks under a heavy one. A link reddens as it nears its limit.
kind: world
duration: 3.5
view: {center: [0, 2.6], width: 11, height: 6}
colliders:
  - {type: plane, point: [0, 0], normal: [0, 1]}
  - {type: box, center: [-5.1, 1.4], size: [2, 2.8]}
  - {type: box, center: [5.1, 1.4], size: [2, 2.8]}
objects:
  - {type: rope, name: deck, from: [-4, 2.8], to: [4, 2.8], length: 8.15, links: 32, particle_mass: 1,
     radius: 0.05, drag: 1, compliance: 1e-5, damping: 2000, break_force: 5000, pin: [0, 32]}
  - {type: particle, name: light, position: [-2.8, 3.6], mass: 8, radius: 0.25, friction: 0.05}
  - {type: particle, name: heavy, position: [1, 4.8], mass: 250, radius: 0.5, pinned: true}
actions:
  - {type: unpin, time: 1.35, targets: [heavy]}
