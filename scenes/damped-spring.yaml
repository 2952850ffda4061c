title: A damped spring
description: A unit mass on a spring of stiffness k, with drag c. Its energy is meant to fall.
kind: equation
method: rk4
dt: 1/60
duration: 20
parameters: {k: 4, c: 0.3}
variables:
  x: {position: 1, velocity: 0, acceleration: -k*x - c*vx}
energy: vx^2/2 + k*x^2/2
