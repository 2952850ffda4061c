title: The Arenstorf orbit
description: >
  A craft's closed path between the Earth and the Moon, in the frame that turns with them. Its close passes
  call for an adaptive method. Constants from Hairer, Norsett and Wanner, Solving Ordinary Differential
  Equations I. The energy is Jacobi's integral.
kind: equation
method: dop853
tolerance: 1e-12
duration: 17.0652165601579625588917206249
parameters:
  moon: 0.012277471 # its share of the mass
  earth: 1 - moon
potential: -(x^2 + y^2)/2 - earth/sqrt((x + moon)^2 + y^2) - moon/sqrt((x - earth)^2 + y^2)
variables: # the accelerations are Coriolis's
  x: {position: 0.994, velocity: 0, acceleration: 2*vy}
  y: {position: 0, velocity: -2.00158510637908252240537862224, acceleration: -2*vx}
