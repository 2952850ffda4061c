// Every number of the world that is a choice, with the reason for it. Lengths are in metres and speeds in
// metres a second; kd_scaled gives them in a world's units. All but those of the last section change results.
#pragma once

// Tolerances of collision.

// Nothing is thinner than this, so it is always clear which side of a thin wall a thing is on.
#define KD_SKIN 0.002f

// Lengths below this are noise.
#define KD_ROUNDING_IN_SKINS 0.02f
// An overlap below this is the ordinary sinking of a substep.
#define KD_SLOP_IN_SKINS 0.2f

// A corner that sticks out less than this is slid over, since stacked bodies sink by about as much.
#define KD_GRAZE_IN_SKINS 2
#define KD_MOST_GRAZE_OF_THICKNESS 0.04f

// The speculative margin of a body at rest. A wider one makes contacts that never act.
#define KD_MARGIN_OF_THICKNESS 0.04f
#define KD_MOST_MARGIN_IN_SKINS 5

// What is added for a body that moves, since a blow may send it elsewhere.
#define KD_MARGIN_OF_TRAVEL 0.25f
#define KD_MOST_MARGIN_OF_THICKNESS 0.125f

// Room for what constraints do to a particle in a step, as shares of its travel and of its radius.
#define KD_SPARE_TRAVEL 0.25f
#define KD_SPARE_RADIUS 0.125f

// Particles look for the parts of a body again once it is this far off its expected path.
#define KD_LEEWAY_IN_SKINS 4
#define KD_LEEWAY_OF_TRAVEL 0.25f

// What sleeps this near to something pinned may be resting on it. It is above any margin at rest.
#define KD_WAKING_RANGE 0.05f

// Loose links that are tied inside a body pass through it, for its width or for this many.
#define KD_MOST_BURIED_LINKS 64

// A one-way surface stops what meets it within 60 degrees of its side, and is no deeper in it than this.
#define KD_LEAST_ONE_WAY_COSINE 0.5f
#define KD_ONE_WAY_DEPTH_IN_SKINS 3

// Contacts of bodies.

// The stiffness of a contact, as radians of its vibration in a substep. Stiffer ones ring in tall stacks.
#define KD_CONTACT_RADIANS 1.4f
#define KD_CONTACT_DAMPING_RATIO 4

// In 3D, a corner or an edge resists turning as a patch of this share of the thickness, times the friction,
// would. That is left out while it turns by less than the second in a step, so that it holds nothing out of
// balance; and by more than the third, when it would not show.
#define KD_CORNER_PATCH 0.003f
#define KD_LEAST_PIVOTING 2e-4f
#define KD_MOST_PIVOTING 0.05f

// Nothing bounces if the forces on it would bring it back from less than this height, so a ball comes to
// rest.
#define KD_LEAST_BOUNCE_IN_SKINS 0.5f
// Nor more slowly than this, which is rounding.
#define KD_LEAST_BOUNCING_SPEED 0.001f
// A contact that already bears a load has an impact only if the blow would be this much greater. Else every
// shudder of a pile would be one.
#define KD_LEAST_BLOW_OVER_LOAD 4.0f

// Sweeps to and fro in a substep, times the square of the restitution: a blow that keeps little of its energy
// is not followed far. It bounds the work of a ball that is squeezed between two others.
#define KD_BOUNCE_ROUNDS 32

// A body has met something else since its bounce once its velocity has changed by this share of that speed.
#define KD_INTERRUPTING_SHARE 0.25f

// Of what a body is put down with, a spring can undo this much without throwing it.
#define KD_OVERLAP_LEFT_TO_SPRINGS 0.005f
#define KD_DEPENETRATION_SWEEPS 4

// Seconds. A pile that has not come apart by then is under a load, which only the springs can bear.
#define KD_MOST_DEPENETRATION_TIME 1.0f

// The disc that continuous collision sweeps, as a share of the largest that a part holds. The rest is room
// for contacts to act first.
#define KD_PROBE_SHARE 0.7f

// In 3D, where a sweep costs more, none is made until that sphere could be this share of the way into a wall.
#define KD_UNSWEPT_SHARE_IN_SPACE 0.8f
// Walls that one sweep may glance off. More means a wedge.
#define KD_CONTINUOUS_ROUNDS 4

// A body whose locked axes leave it less than this share of its mobility in some direction counts as
// immovable in it. That is a wedge of about half a degree, which would throw it at a hundred times the speed
// of the push.
#define KD_LEAST_MOBILITY_SHARE 1e-4f

// Joints.

// As for contacts.
#define KD_JOINT_RADIANS 1.4f
#define KD_JOINT_DAMPING_RATIO 2

// A joint that is open closes no faster than this, in radians a second too, so that it throws nothing.
#define KD_JOINT_MENDING_SPEED 5.0f

// The series for the curve of an anchor's path holds up to this turn in a substep. An island whose jointed
// bodies turn further takes more substeps.
#define KD_JOINT_MOST_TURN 0.5f

// A twist is not defined at a swing of half a turn. Its gradient is divided by 1 + the cosine of the swing,
// but by no less than this.
#define KD_LEAST_TWIST_DIVISOR 0.05f
// Past any of these, one pass a substep lets a joint open visibly, so its assembly is solved directly: the
// gap that its load would open; the assembly's mass over its lightest body's, which must be less if it hangs,
// since its joints then bear all of that; a body's mass times the square
// of its arm, over its inertia.
#define KD_JOINT_MOST_GAP 0.0007f
#define KD_JOINT_MOST_MASS_RATIO 32
#define KD_JOINT_MOST_HANGING_RATIO 8
#define KD_JOINT_MOST_LEVERAGE 16
// A ragdoll is allowed so many times the first two. Its limits and friction make a direct solve twenty times
// as slow, and they come in piles.
#define KD_RAGDOLL_LEEWAY 8

// Springs that share a body shake each other in one pass a substep, from about twice this stiffness times the
// square of the substep, over the body's least moment of inertia. So they too are solved directly.
#define KD_JOINT_MOST_STIFFNESS 4

// A servo plans to brake with this share of the force that weight leaves it, which is taken to be at least
// the second share of all its force. The rest is for loads that grow on the way, or that it cannot see.
#define KD_SERVO_BRAKING_SHARE 0.25f
#define KD_SERVO_LEAST_SPARE_SHARE 0.1f

// Seconds in which the last of its error falls by a factor e. To brake hard to the very end would chatter.
#define KD_SERVO_SETTLING_TIME 0.02f

// Within this of its target, in radians too, it no longer keeps its bodies awake.
#define KD_SERVO_TOLERANCE 0.0005f

// While its inertia is measured, motors are this many times as soft as other rows, so where two drive one
// linkage it is they that give.
#define KD_SERVO_PROBE_SOFTNESS 16

// The direct solve costs the square of this for each row. Nets that are wider are left to the passes.
#define KD_WIDEST_ENVELOPE 48

// With no more rows than this any width will do.
#define KD_MOST_DENSE_ROWS 128

// A body with this many constraints is a hub, which gets rows of its own. Their cost grows as the square of
// their number.
#define KD_LEAST_HUB_DEGREE 13
#define KD_MOST_HUBS 16

// The share of a joint's error that the direct solve mends in a substep.
#define KD_DIRECT_MENDED_SHARE 0.2

// Its rounds: those in which rows may leave their bounds, those that follow the curves, and all.
#define KD_DIRECT_FREEING_ROUNDS 4
#define KD_DIRECT_CURVATURE_ROUNDS 4
#define KD_DIRECT_ROUNDS 16

// Contacts of particles.

// Pushes on one particle in a substep. More means a wedge.
#define KD_PARTICLE_ROUNDS 6

// Passes over an island's links, and over its contacts with bodies, while any push is deeper than the slop.
#define KD_CONTACT_ROUNDS 4

// Radians in a substep, up to which solids are swept against the turning of a free body.
#define KD_MOST_SWEPT_TURN 0.25f

// A link that is pressed next to its pin is a lever, which would fling its free end. So it yields at least
// this share of what it would at that end.
#define KD_LEAST_LEVERAGE 0.02f

// The time constant of the damper under a heavy thing, in seconds. Its loop's gain, which is stable only
// below 1, stays under the second.
#define KD_LOAD_DAMPING_TIME 0.02f
#define KD_LOAD_DAMPING_GAIN 0.25f
// The gains of a body's two upward dampers. The slow one is stable only if its own is under 2/3 of the
// other's. It adds at most so many times the stiffness, and lags by so many seconds, which suits a bounce of
// 3 to 10 Hz.
#define KD_UPWARD_DAMPING_GAIN 0.15f
#define KD_SLOW_DAMPING_GAIN 0.06f
#define KD_MOST_SLOW_DAMPING 2
#define KD_SLOW_DAMPING_TIME 0.03f
// How far a body may go in a substep to meet the load that it expects from particles, as a share of its
// thickness.
#define KD_MOST_BRACING_OF_THICKNESS 0.1f
// A solid that begins a touch deeper than this was put down there. It is moved out without gaining speed.
#define KD_PUT_DOWN_DEPTH_IN_SKINS 2
// The share of a contact's slip that friction takes back in a substep. All of it would make a heap shiver.
#define KD_SLIP_RECOVERY 0.04f
// A triangle that something has come through by less than this is pushed back. Any deeper, and they were put
// down so, or it is too late.
#define KD_MOST_PIERCING_IN_SKINS 3

// Links and chains.

// Sideways waves grow in a link that pulls along its old direction at about this strain.
#define KD_STRAIN_FOR_NEW_DIRECTION 0.125f

// A web that turns less than this many radians in a substep loses too little of its spin to be given it back.
#define KD_LEAST_KEPT_TURN 0.004f

// More than the rounding of a tether's length, so that it never fights links that are at theirs.
#define KD_TETHER_SLACK 1.0001f

// Newton's method stops when each length is right to this share. Floats hold little more.
#define KD_CHAIN_TOLERANCE 1e-5

// A string this long may be pulled tight by its neighbours within the substep.
#define KD_NEARLY_TAUT 0.999

// Radians in two substeps, up to which a link pulls strictly along the direction that does no work.
#define KD_BRISK_TURN 0.5

// The most damping of ripples that are too quick for the substep, and the (omega h)^2 below which they need
// none.
#define KD_MOST_CALM 0.1
#define KD_LEAST_CALMED_RIPPLE 0.05

// A chain whose links stray from one line by less than the root of this, in radians, has no turn about that
// line to be spared: it is a ripple.
#define KD_LEAST_WHIRL_SPREAD 1e-3

// What contacts have bent a link out of its length: the share of that length that is made up in one substep,
// and the share of the rest that is kept for the next. All at once would fling the load.
#define KD_SUDDEN_ERROR 1e-3
#define KD_ERROR_KEPT 0.85

// Pins that are further apart than this strain allows lengthen the links, or tension would have no bound.
#define KD_MOST_CHAIN_STRAIN 2e-5

// A chain leaves contacts out of its own solve if it weighs no more than so many of its lightest particle,
// and its tension moves that no further than this in a substep.
#define KD_LIGHT_CHAIN_MASS 16.5f
#define KD_LIGHT_PULL_IN_SKINS 2
// The slide at which a chain's friction reaches its limit from rest. It is too slow to see.
#define KD_CHAIN_CREEP 1e-4

// The share of a shallow overlap that a chain keeps in a substep, so that it settles without a jolt.
#define KD_CHAIN_DEPTH_KEPT 0.9

// For so many seconds after a chain has snapped, its other links are spared. They stay overloaded until the
// news reaches them, and then recoil.
#define KD_RESPITE 0.25f

// Other constraints and forces.

// Radians in one correction of an angle or a bend, since a gradient says little about more.
#define KD_MOST_CORRECTION 0.5f

// An angle is pushed along its old gradient while the square of the cosine to the new one is above this.
#define KD_LEAST_GRADIENT_AGREEMENT 0.98f

// An unsigned angle that is held this near to straight or folded, in radians, was meant to be so.
#define KD_IN_LINE 2e-3f

// Angles that are springs are solved as a beam once (omega h)^2 is about this for any of them.
#define KD_LEAST_BEAM_STIFFNESS 0.01f

// A beam's rounds stop at the first error, in radians or strain, and its last may leave the second.
#define KD_BEAM_TOLERANCE 1e-7
#define KD_BEAM_ROUGH_TOLERANCE 1e-4
#define KD_BEAM_ROUNDS 10

// Solves in a substep, while limits come and go. In the later half they only come, lest they cycle.
#define KD_BEAM_PASSES 12

// Rigid angles that are this far out both before a substep and after its rounds contradict one another.
#define KD_BEAM_LASTING_ERROR 0.01

// The damping of a ragdoll as a whole, as a share of that of its joints.
#define KD_WHOLE_RAGDOLL_DAMPING 0.5f
// Below this speed, so much of that damping keeps its force. It is little beside the weight of a limb.
#define KD_LEAST_DAMPED_SPEED 0.25f
#define KD_MOST_DRY_DAMPING 2.5f
// Skin friction: the drag of cloth edge on, as a share of that face on.
#define KD_EDGE_ON_DRAG 0.02f

// Radians a second, of the critically damped spring between a hand and its load. It feels immediate.
#define KD_GRAB_RATE 40.0f

// Movers.

// The tolerances of contact must be small beside it, and ground must have some run for its rise.
#define KD_LEAST_MOVER_RADIUS 0.01f
#define KD_STEEPEST_GROUND 1.5f

// The farthest that one goes, or is pushed, before it looks again. So its core never reaches a surface.
#define KD_MOVER_STRIDE_OF_RADIUS 0.5f
// Strides in a step, which allow for 9 km/s at the defaults; and how many of them may be taken back.
#define KD_MOST_STRIDES 1024
#define KD_MOST_STRIDE_RETRIES 32
// Seconds, to within which a landing or the like is timed.
#define KD_MOVER_EVENT_TIME 1e-4f

// Pushes in a stride. More means that it is stuck, as does a wedge whose squared sine is below the second.
#define KD_MOVER_ROUNDS 12
#define KD_LEAST_WAY_OUT 0.005f

// An overlap that is left alone; and the gap that it keeps from a free body, so that the solver, to which a
// mover is infinitely heavy, does not push that too.
#define KD_MOVER_TOLERANCE_IN_SKINS 0.05f
#define KD_MOVER_MARGIN_IN_SKINS 2
// Its weight acts this far inside the ends of a body, as a foot's would. On the very edge it would flip a
// light crate.
#define KD_MOVER_FOOT_OF_RADIUS 0.5f
// The most resistance that a push allows for, in the body's own weights. That covers friction and slopes;
// more would fire a light body out from where it is caught.
#define KD_MOVER_RESISTANCE_IN_WEIGHTS 2
// A face that leans by less than this is pushed as if it lay flat against the mover.
#define KD_MOVER_UPRIGHT_SINE 0.1f

// A change of velocity below so many skins a second is not worth timing, nor is a blow more glancing than
// this.
#define KD_MOVER_LEAST_SPEED_IN_SKINS 5
#define KD_GLANCING_SINE 0.2f

// Of a normal, along `up`: with less than the first a wall is sheer, and a ceiling faces down by the second.
#define KD_LEAST_BEARING_RISE 0.02f
#define KD_LEAST_CEILING_COSINE 0.5f
// Two contacts whose normals agree this well are on one surface.
#define KD_SAME_NORMAL_COSINE 0.95f

// The body under a mover may sleep once it bears its weight to within this share.
#define KD_SETTLED_LOAD_ERROR 0.02f
// At which its hand goes to a rope.
#define KD_GRIPPING_SPEED 3.0f

// Islands.

// A hard island takes up to 2 to these powers times the substeps, and passes in each. But its work times both
// stays within the last, so that a crushed pile cannot stall a frame.
#define KD_MOST_SUBSTEP_DOUBLINGS 6
#define KD_MOST_PASS_DOUBLINGS 9
#define KD_MOST_ISLAND_WORK 131072
// A particle or a link is one unit of work. A body, a joint or a contact of bodies counts for more than it
// costs, since a pile of them does well enough without.
#define KD_WORK_OF_A_BODY 64
#define KD_SOLID_PAIRS_A_UNIT_OF_WORK 2
// The share of its substeps that a node must need, at most, to have them halved, and for how many steps. Each
// change makes soft contacts settle anew, so quick ones would rock a stack until it fell.
#define KD_EFFORT_TO_HALVE 0.3f
#define KD_STEPS_BEFORE_HALVING 15
// How far a contact of bodies may sink under its load, as a share of their thickness. Face to face they may
// be a column, which buckles unless that share times the square of the load in own weights is small too.
#define KD_MOST_SINKING 0.03f
#define KD_MOST_COLUMN_SINKING 1.0f
#define KD_TALLEST_COLUMN 30
// How deep a push between a heavy thing and a light one may be in one substep, and one that a triangle bears.
#define KD_MOST_PUSH_IN_SKINS 0.5f
// A bounce off a body that is held takes so many passes, times its restitution and the ratio of the masses.
// Two bodies alone need only one.
#define KD_BOUNCE_PASSES 16
#define KD_COST_OF_A_LONE_IMPACT 3
// One pass stops a body that lands on one which is up to this much lighter. Beyond, it takes about as many
// passes as the ratio.
#define KD_EASY_MASS_RATIO 6

// A particle needs them sooner, and more of them: a body braces itself for what is left of the blow, which
// then throws the particle back.
#define KD_EASY_PARTICLE_MASS_RATIO 2
#define KD_PASSES_A_PARTICLE_MASS_RATIO 4
// After such a step, a contact is warm started with at most so many times its mean load.
#define KD_MOST_KEPT_LOAD 1.25f

// Solids bear each other, and bodies, without more substeps up to this ratio. A ragdoll's own is 11.
#define KD_EASY_SOLID_MASS_RATIO 12
// Longer than a thing lingers at the top of a bounce.
#define KD_SECONDS_BEFORE_SLEEP 0.5f

// Speeds are sampled this many seconds apart, to see whether they change steadily. Three samples fit well
// within the wait, after the jolt of being put down.
#define KD_SECONDS_BETWEEN_SAMPLES 0.1f

// A change is steady if it is between these multiples of the one before: less is dying away, and more is a
// jolt.
#define KD_LEAST_STEADY_RATIO 0.95f
#define KD_MOST_STEADY_RATIO 3

// A share of the speed for sleep, each second. Any less acceleration is rounding.
#define KD_LEAST_ACCELERATION 0.002f

// What only hangs must be this much slower, or it would freeze at the top of a swing.
#define KD_HANGING_SHARE_OF_SPEED 0.1f

// Attempts at a step.

// Each after the first solves only the islands that went wrong, and none with more work than this.
#define KD_MOST_ATTEMPTS 8
#define KD_MOST_RETRIED_WORK 32768
// An island that needed so many times its substeps is solved again, and not only given more in the next step.
#define KD_EFFORT_SHORTFALL 2.0f
// Errors that constraints cannot mend are springs, which more substeps make stiffer. So an island of
// particles that gains more than this share of its kinetic energy, plus that of this speed, gets a quarter of
// its substeps.
#define KD_MOST_GAIN_SHARE 0.1f
#define KD_MOST_GAIN_SPEED 2.0f
// With that share: the speed for an island whose joints are solved directly, which gets so many times its
// substeps.
#define KD_MOST_LINKAGE_GAIN_SPEED 1.0f
#define KD_EFFORT_FOR_A_SNAP 8.0f
// Both for an island whose bounces have had passes, which then gets one.
#define KD_MOST_BOUNCE_GAIN_SHARE 0.01f
#define KD_MOST_BOUNCE_GAIN_SPEED 0.3f
// How far a stray may go into something before that counts, as a share of the thinner's thickness: with no
// restitution, and with 1.
#define KD_MOST_MISSED_DEPTH 0.4f
#define KD_MOST_MISSED_ELASTIC_DEPTH 0.05f
// Radians in a step, beyond which a body's contacts may have let it through.
#define KD_MOST_UNTRACKED_TURN 0.7f
// A body is slender above this ratio (collision/sweep.h). It is tracked once that times its turn in a step
// may pass the second, and takes the substeps that keep it within the third in each.
#define KD_LEAST_SLENDERNESS 6.0f
#define KD_MOST_UNTRACKED_WHIP 2.0f
#define KD_MOST_WHIP 1.0f
// Radians in a substep, up to which a body with three different moments keeps its energy as it tumbles.
#define KD_MOST_TUMBLE 0.5f
// From this restitution on, two bounces in one step are taken in their true order.
#define KD_LIVELY_RESTITUTION 0.3f
// A detour's margin, as a share of how much the travel in a step changed.
#define KD_DETOUR_MARGIN 0.6f
// The share of a striker's way that what it strikes is expected to go, and how many are foreseen.
#define KD_KNOCK_ON_SHARE 0.9f
#define KD_MOST_KNOCK_ONS 32
// The cosine between two substeps' normals above which a tracked contact keeps its forces.
#define KD_LEAST_NORMAL_AGREEMENT 0.9f

// Speed alone. These were set by measuring.

// A tree is built again once it costs this much more to search than it did, or after so many refits; or when
// more than one proxy in so many has come or gone.
#define KD_TREE_LOOSENESS 1.2f
#define KD_TREE_REFITS_A_BUILD 64
#define KD_TREE_EDITS_A_BUILD 16

// The work of a group, in bodies, particles and constraints, whose states then fit the second-level cache.
#define KD_GROUP_COST 1500

// How many bodies ahead a loop asks for their records.
#define KD_PREFETCH_DISTANCE 12
// The pair cache keeps a spare place for so many resting pairs. Were it full, each sleeper that woke would
// have all of them packed again.
#define KD_RESTING_PAIRS_A_SPARE 8
// A job is long beside taking it from the queue, and short beside a step.
#define KD_BODIES_A_JOB 128
#define KD_OWNERS_A_JOB 256

// The least work for which another thread is worth the few microseconds of handing it over.
#define KD_BODIES_WORTH_A_THREAD 256
#define KD_PARTICLES_WORTH_A_THREAD 1024
#define KD_STATES_WORTH_A_THREAD 512
#define KD_ROWS_WORTH_A_THREAD 512
#define KD_SWEEPS_WORTH_A_THREAD 32
#define KD_CONTACT_BATCHES_WORTH_A_THREAD 24
#define KD_JOINT_BATCHES_WORTH_A_THREAD 24
#define KD_DIRECT_JOINTS_WORTH_A_THREAD 32
#define KD_LINK_BATCHES_WORTH_A_THREAD 128
#define KD_BEND_BATCHES_WORTH_A_THREAD 64
#define KD_BEAMS_WORTH_A_THREAD 4
#define KD_CHAIN_NODES_WORTH_A_THREAD 256
#define KD_TARGET_CONTACTS_WORTH_A_THREAD 512
