title: The solar system
description: >
  The Sun and eight planets for one year of Neptune, from January 2000, in astronomical units, days and solar
  masses. The Earth includes the Moon. The elements are from table 1 of E. M. Standish, Keplerian Elements for
  Approximate Positions of the Major Planets (JPL). They are mean elements, so this is no ephemeris.
kind: gravity
G: 2.95912208286e-4
method: blanes-moan6
dt: 4
duration: 60200
bodies:
  - {name: sun, mass: 1, position: [0, 0, 0], velocity: [5.379e-06, -7.400e-06, -9.432e-08]} # so that the whole is at rest
  - name: mercury
    mass: 1/6023600
    orbit: {around: sun, a: 0.38709927, e: 0.20563593, i: 7.00497902*pi/180, node: 48.33077*pi/180,
            argument: 29.12703*pi/180, mean_anomaly: 174.79253*pi/180}
  - name: venus
    mass: 1/408523.71
    orbit: {around: sun, a: 0.72333566, e: 0.00677672, i: 3.39467605*pi/180, node: 76.67984*pi/180,
            argument: 54.92262*pi/180, mean_anomaly: 50.37663*pi/180}
  - name: earth
    mass: 1/328900.56
    orbit: {around: sun, a: 1.00000261, e: 0.01671123, i: -0.00001531*pi/180, node: 0.00000*pi/180,
            argument: 102.93768*pi/180, mean_anomaly: 357.52689*pi/180}
  - name: mars
    mass: 1/3098708
    orbit: {around: sun, a: 1.52371034, e: 0.0933941, i: 1.84969142*pi/180, node: 49.55954*pi/180,
            argument: 286.49683*pi/180, mean_anomaly: 19.39020*pi/180}
  - name: jupiter
    mass: 1/1047.3486
    orbit: {around: sun, a: 5.202887, e: 0.04838624, i: 1.30439695*pi/180, node: 100.47391*pi/180,
            argument: 274.25457*pi/180, mean_anomaly: 19.66796*pi/180}
  - name: saturn
    mass: 1/3497.898
    orbit: {around: sun, a: 9.53667594, e: 0.05386179, i: 2.48599187*pi/180, node: 113.66242*pi/180,
            argument: 338.93645*pi/180, mean_anomaly: 317.35537*pi/180}
  - name: uranus
    mass: 1/22902.98
    orbit: {around: sun, a: 19.18916464, e: 0.04725744, i: 0.77263783*pi/180, node: 74.01693*pi/180,
            argument: 96.93735*pi/180, mean_anomaly: 142.28383*pi/180}
  - name: neptune
    mass: 1/19412.24
    orbit: {around: sun, a: 30.06992276, e: 0.00859048, i: 1.77004347*pi/180, node: 131.78423*pi/180,
            argument: 273.18054*pi/180, mean_anomaly: 259.91521*pi/180}
