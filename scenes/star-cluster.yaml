title: A star cluster
description: >
  A Plummer sphere of 200 stars holds its shape while each star wanders through it.
  In Henon's units, where the mass is 1 and the energy is about -1/4.
kind: gravity
softening: 0.05
method: position-verlet
dt: 0.01
duration: 8
bodies:
  - name: star
    mass: 1
    generate: {shape: plummer, count: 200, scale: 3*pi/16, seed: 1}
