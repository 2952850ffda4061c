title: The figure-eight
description: >
  Three equal masses chase each other along one curve, here for ten periods.
  The start and the period are from Chenciner and Montgomery (2000), to eight digits.
kind: gravity
method: blanes-moan6
dt: 0.02
duration: 10 * 6.32591398
bodies:
  - name: a
    mass: 1
    position: [0.97000436, -0.24308753]
    velocity: [0.466203685, 0.43236573]
  - name: b
    mass: 1
    position: [-0.97000436, 0.24308753]
    velocity: [0.466203685, 0.43236573]
  - name: c
    mass: 1
    position: [0, 0]
    velocity: [-0.93240737, -0.86473146]
