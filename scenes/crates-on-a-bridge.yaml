title: Crates on a bridge
description: Crates come to rest on a rope bridge, and one more swings from a rope until that is let go.
kind: world
duration: 5
view: {center: [0, 3.9], width: 11, height: 6.2}
colliders:
  - {type: box, center: [-5.1, 1.4], size: [2, 2.8]}
  - {type: box, center: [5.1, 1.4], size: [2, 2.8]}
objects:
  - {type: rope, name: deck, from: [-4, 2.8], to: [4, 2.8], length: 8.15, links: 32, particle_mass: 1,
     radius: 0.05, drag: 1, pin: [0, 32]}
  - {type: box, name: crate, size: [0.7, 0.7], mass: 10, position: [0, 2.9],
     repeat: {pyramid: 3, spacing: [0.85, 0.85], angle_jitter: 0.08}}
  - {type: rope, name: hoist, from: [2.2, 6.8], to: [3.9, 5.6], links: 10, pin: [0]}
  - {type: box, name: load, size: [0.8, 0.8], mass: 20, position: [4.3, 5.2]}
  - {type: anchor, body: load, particles: [hoist.10]}
actions:
  - {type: detach, time: 3.2, targets: [hoist.10]}
