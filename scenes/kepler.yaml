title: A Kepler orbit
description: Ten turns of an ellipse of eccentricity 0.45, from its far end.
kind: gravity
method: velocity-verlet
dt: 0.01
duration: 10 * 2*pi / 1.45^1.5
bodies:
  - {name: sun, mass: 1, position: [0, 0], fixed: true}
  - {name: planet, mass: 0, position: [1, 0], velocity: [0, sqrt(1 - 0.45)]}
