title: Tearing cloth
description: A hanging sheet is nicked at the top, and rips as its corners are drawn apart.
kind: world
duration: 4
solver: {substeps: 16}
colliders:
  - {type: plane, point: [0, 0], normal: [0, 1]}
objects:
  - {type: cloth, name: sheet, origin: [-1.2, 2.4], u: [2.4, 0], v: [0, -1.5], resolution: [25, 16],
     particle_mass: 0.01, compliance: 5e-4, damping: 0.5, break_force: 40}
  - {type: particle, name: left, path: ["-1.5 - 0.5*min(t, 2)", 2.6]}
  - {type: particle, name: right, path: ["1.5 + 0.5*min(t, 2)", 2.6]}
  - {type: link, between: [left, sheet.0]}
  - {type: link, between: [left, sheet.2]}
  - {type: link, between: [left, sheet.4]}
  - {type: link, between: [left, sheet.50]}
  - {type: link, between: [left, sheet.100]}
  - {type: link, between: [right, sheet.24]}
  - {type: link, between: [right, sheet.22]}
  - {type: link, between: [right, sheet.20]}
  - {type: link, between: [right, sheet.74]}
  - {type: link, between: [right, sheet.124]}
actions:
  - {type: cut, time: 0.4, from: [0.03, 2.6], to: [0.06, 1.9]}
