kind: gravity
duration: 1
dt: 0.1
method: rk4
collisions: merge
escape: {distance: 5, action: remove}
bodies:
  - {name: sun, mass: 1, radius: 0.5, position: [0, 0, 0]}
  - {name: rock, mass: 0.1, radius: 0.1, position: [0.9, 0], velocity: [-1, 0]}
  - {name: comet, mass: 0, position: [4.9, 0], velocity: [1, 0]}
