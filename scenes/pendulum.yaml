title: A pendulum
description: Let go from the horizontal, far outside the small angles. The force comes from the potential.
kind: equation
method: velocity-verlet
dt: 1/60
duration: 30
parameters: {g: 9.81, length: 1, m: 1}
potential: m*g*length * (1 - cos(angle))
variables:
  angle: {position: pi/2, mass: m*length^2}
