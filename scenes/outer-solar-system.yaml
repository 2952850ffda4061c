title: The outer solar system
description: >
  The Sun, the four giant planets and Pluto for 548 years, in astronomical units, days and solar masses.
  Data from Hairer, Lubich and Wanner, Geometric Numerical Integration, section I.2.4.
kind: gravity
G: 2.95912208286e-4
method: blanes-moan6
dt: 50
duration: 200000
bodies:
  - name: sun
    mass: 1.00000597682
    position: [0, 0, 0]
    velocity: [0, 0, 0]
  - name: jupiter
    mass: 0.000954786104043
    position: [-3.5023653, -3.8169847, -1.5507963]
    velocity: [0.00565429, -0.0041249, -0.00190589]
  - name: saturn
    mass: 0.000285583733151
    position: [9.0755314, -3.0458353, -1.6483708]
    velocity: [0.00168318, 0.00483525, 0.00192462]
  - name: uranus
    mass: 4.37273164546e-05
    position: [8.310142, -16.2901086, -7.2521278]
    velocity: [0.00354178, 0.00137102, 0.00055029]
  - name: neptune
    mass: 5.17759138449e-05
    position: [11.4707666, -25.7294829, -10.8169456]
    velocity: [0.0028893, 0.00114527, 0.00039677]
  - name: pluto
    mass: 1/1.3e8
    position: [-15.5387357, -25.2225594, -3.1902382]
    velocity: [0.00276725, -0.00170702, -0.00136504]
