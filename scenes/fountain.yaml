title: A fountain
description: Drops in metres and seconds. The nozzle sways, a breeze blows, and they bounce off the ground.
kind: emitter
duration: 4
rate: 1200
life: [1.8, 2.6]
path: [0.8*sin(2*t), 0.1]
source: cone
dimensions: 2
cone_angle: 0.12
speed: [8, 9]
inherit_velocity: 1
gravity: [0, -9.81]
drag: 0.3
wind: [2, 0]
planes:
  - {point: [0, 0], normal: [0, 1], restitution: 0.4, friction: 0.2}
