kind: world
dimensions: 2
duration: 1
dt: 0.02
solver: {substeps: 2}
colliders: [{type: plane, point: [0, 0], normal: [0, 1]}]
objects:
  - {type: blob, position: [0, 0.5], radius: 0.5, resolution: 5, pressure: 1}
  - {type: jelly, name: j, position: [0.8, 0.3], size: [0.5, 0.5], resolution: 1, compliance: 0.01}
  - {type: cluster, particles: [j.0, j.1, j.2], damping: 1}
