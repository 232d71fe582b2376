// lanes: a CPU processes eight samples or segments per vector, and a GPU one per work-item. A true comparison
// is -1 for vectors and 1 for scalars, so use its result only with ?: and the logical operators.

#if GROUP_SIZE == 1
#define LANES 8
#define LANE_INDICES (float8)(0, 1, 2, 3, 4, 5, 6, 7)
#define LANE_BITS (uint8)(1, 2, 4, 8, 16, 32, 64, 128)
#define FIRST_LANE(lanes) (lanes).s0
#define ANY_LANE(lanes) (as_ulong(convert_char8(lanes)) != 0)
#define WITH_LANES(type) type##8
#else
#define LANES 1
#define LANE_INDICES 0.0f
#define FIRST_LANE(lanes) (lanes)
#define ANY_LANE(lanes) (lanes)
#define WITH_LANES(type) type
#endif

typedef WITH_LANES(float) Floats;
typedef WITH_LANES(int) Ints;
typedef WITH_LANES(uint) Uints;
#define as_ints WITH_LANES(as_int)
#define as_uints WITH_LANES(as_uint)
#define convert_ints WITH_LANES(convert_int)
