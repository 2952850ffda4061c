title: Tearing cloth
description: A ball is driven through a sheet that is pinned along its top and bottom.
kind: world
dimensions: 3
duration: 2.5
solver: {substeps: 12}
view: {yaw: 0.6, pitch: 0.2}
colliders:
  - {type: plane, point: [0, 0, 0], normal: [0, 1, 0]}
  - {type: sphere, radius: 0.42, path: [0.05 + 0.15*t, 1.1, -0.5 + 0.8*t], friction: 0.2}
objects:
  - type: cloth
    name: sheet
    origin: [-1.2, 2, 0]
    u: [2.4, 0, 0]
    v: [0, -1.8, 0]
    resolution: [33, 25]
    particle_mass: 0.002
    radius: 0.01
    drag: 1.5
    compliance: 0.003
    damping: 0.3
    break_force: 4
    pin: [0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32,
          792, 794, 796, 798, 800, 802, 804, 806, 808, 810, 812, 814, 816, 818, 820, 822, 824]
