#include "bench/piles.h"

#include <box2d/box2d.h>
#include <vector>

// With the iterations that its manual recommends.
void box2d_drop_pile(const pile *scene, piece_pose *end) {
    b2World world(b2Vec2(0, PILE_GRAVITY));
    world.SetAllowSleeping(false);
    b2BodyDef body;
    b2PolygonShape polygon;
    b2FixtureDef fixture;
    fixture.shape = &polygon;
    fixture.friction = float(scene->friction);
    b2Body *bin = world.CreateBody(&body);
    for (const bin_wall &wall : scene->walls) {
        polygon.SetAsBox(float(wall.width / 2), float(wall.height / 2), b2Vec2(float(wall.x), float(wall.y)),
                         0);
        bin->CreateFixture(&fixture);
    }

    b2Vec2 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i].Set(float(scene->corners[i][0]), float(scene->corners[i][1]));
    polygon.Set(corners, 3);
    b2CircleShape disc;
    disc.m_radius = float(scene->radius);
    if (scene->of_discs)
        fixture.shape = &disc;
    fixture.density = 1;
    body.type = b2_dynamicBody;
    std::vector<b2Body *> pieces;
    for (int i = 0; i < scene->count; i++) {
        body.position.Set(float(scene->start[i].x), float(scene->start[i].y));
        body.angle = float(scene->start[i].angle);
        pieces.push_back(world.CreateBody(&body));
        pieces.back()->CreateFixture(&fixture);
    }

    for (int step = 0; step < PILE_STEPS; step++)
        world.Step(float(PILE_DT), 8, 3);
    for (const b2Body *piece : pieces)
        *end++ = {piece->GetPosition().x, piece->GetPosition().y, piece->GetAngle()};
}
