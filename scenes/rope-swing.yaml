title: A heavy swing
description: A load of 1,000 times the mass of a rope's particle swings, and the rope wraps a peg.
kind: world
duration: 4
colliders:
  - {type: sphere, center: [0.25, 2.2], radius: 0.25, friction: 0.1}
objects:
  - {type: rope, name: rope, from: [0, 4], to: [-2.96, 1.78], links: 50, particle_mass: 0.05, radius: 0.02, pin: [0]}
  - {type: particle, name: load, position: [-3.12, 1.66], mass: 50, radius: 0.18}
  - {type: link, between: [rope.50, load]}
