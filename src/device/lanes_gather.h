// More of lanes.h: records of four reals that each lane picks from a table, and sums over the lanes.
//
//   gather_records(table, index)        record `index` of each lane; the table is aligned to its records
//   gather_needed(table, index, mask)   the same, but the lanes that are not in the mask may get anything
//   gather_listed(table, indices)       the same, for LANE_COUNT 16-bit indices in memory (vectors only)
//   splat_record(record)                one record in every lane
//   lanes_total(x), lanes_total_fixed(n)
//   reciprocal(x)                       1 / x, on the GPU in single precision to within a unit in the last
//   place
#pragma once

#include "device/lanes.h"

typedef struct {
    lanes at[4];
} Record;

INLINE Record splat_record(const real *record) {
    Record all = {{splat(record[0]), splat(record[1]), splat(record[2]), splat(record[3])}};
    return all;
}

INLINE lanes reciprocal(lanes x) {
#if defined(__CUDA_ARCH__) && REAL_BITS == 32
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(x));
    return inverse;
#else
    return 1 / x;
#endif
}

#ifndef KERNEL_SIMD
typedef unsigned_fixed lanes_unsigned;

INLINE Record gather_records(const real *table, lanes_fixed index) {
#if defined(__CUDA_ARCH__) && REAL_BITS == 32
    const float4 values = __ldg((const float4 *)table + (unsigned)index);
    Record record = {{values.x, values.y, values.z, values.w}};
    return record;
#elif defined(__CUDA_ARCH__)
    const double2 *halves = (const double2 *)table + 2 * (unsigned)index, low = __ldg(halves),
                  high = __ldg(halves + 1);
    Record record = {{low.x, low.y, high.x, high.y}};
    return record;
#else
    return splat_record(table + 4 * (int64_t)index);
#endif
}

INLINE real lanes_total(lanes x) {
    return x;
}

INLINE fixed lanes_total_fixed(lanes_unsigned n) {
    return (fixed)n;
}
#else
typedef unsigned_fixed lanes_unsigned __attribute__((vector_size(VECTOR_BYTES)));

#ifdef X86
enum { PIECE_LANES = 16 / sizeof(real) };

// 16 bytes from `offset` on, of the records of the lanes `first`, `first + PIECE_LANES` and so on.
INLINE lanes load_pieces(const real *const records[LANE_COUNT], int first, int offset) {
    __m128 pieces[VECTOR_BYTES / 16];
    UNROLL
    for (int i = 0; i < VECTOR_BYTES / 16; i++)
        pieces[i] = _mm_loadu_ps((const float *)(records[first + i * PIECE_LANES] + offset));
    const __m256 low = _mm256_set_m128(pieces[1], pieces[0]);
#if VECTOR_BYTES == 32
    return (lanes)low;
#else
    return (lanes)_mm512_insertf32x4(_mm512_insertf32x4(_mm512_castps256_ps512(low), pieces[2], 2), pieces[3],
                                     3);
#endif
}
#endif

INLINE Record transpose_records(const real *const records[LANE_COUNT]) {
    Record all;
#if defined(X86) && REAL_BITS == 32
    const lanes a = load_pieces(records, 0, 0), b = load_pieces(records, 1, 0);
    const lanes c = load_pieces(records, 2, 0), d = load_pieces(records, 3, 0);
    const lanes low_ab = X86(unpacklo)(a, b), low_cd = X86(unpacklo)(c, d);
    const lanes high_ab = X86(unpackhi)(a, b), high_cd = X86(unpackhi)(c, d);
    all.at[0] = X86(shuffle)(low_ab, low_cd, 0x44);
    all.at[1] = X86(shuffle)(low_ab, low_cd, 0xee);
    all.at[2] = X86(shuffle)(high_ab, high_cd, 0x44);
    all.at[3] = X86(shuffle)(high_ab, high_cd, 0xee);
#elif defined(X86)
    UNROLL
    for (int i = 0; i < 4; i += 2) {
        const lanes even = load_pieces(records, 0, i), odd = load_pieces(records, 1, i);
        all.at[i] = X86(unpacklo)(even, odd);
        all.at[i + 1] = X86(unpackhi)(even, odd);
    }
#else
    UNROLL
    for (int i = 0; i < 4; i++) {
        real values[LANE_COUNT];
        UNROLL
        for (int lane = 0; lane < LANE_COUNT; lane++) values[lane] = records[lane][i];
        all.at[i] = lanes_load(values);
    }
#endif
    return all;
}

INLINE Record gather_records(const real *table, lanes_fixed index) {
    // Through memory: loads are cheaper than taking each lane out of the register.
    union {
        lanes_unsigned all;
        unsigned_fixed of[LANE_COUNT];
    } offsets;
    const lanes_unsigned scaled = (lanes_unsigned)index * 4;
#if VECTOR_BYTES == 64
    // In halves, as small loads from the top of a 64-byte store must wait for it to reach the cache.
    *(volatile __m256i *)offsets.of = _mm512_castsi512_si256((__m512i)scaled);
    *(volatile __m256i *)&offsets.of[LANE_COUNT / 2] = _mm512_extracti64x4_epi64((__m512i)scaled, 1);
#else
    offsets.all = scaled;
#endif
    __asm__("" : "+m"(offsets));
    const real *records[LANE_COUNT];
    UNROLL
    for (int lane = 0; lane < LANE_COUNT; lane++) records[lane] = table + offsets.of[lane];
    return transpose_records(records);
}

INLINE Record gather_listed(const real *table, const uint16_t *indices) {
    const real *records[LANE_COUNT];
    UNROLL
    for (int lane = 0; lane < LANE_COUNT; lane++) records[lane] = table + 4 * (size_t)indices[lane];
    return transpose_records(records);
}

// A table that two registers hold. It has no length where the target cannot permute them.
#if VECTOR_BYTES == 64 || (VECTOR_BYTES == 32 && REAL_BITS == 32)
enum { SMALL_TABLE_LENGTH = 2 * LANE_COUNT };
#else
enum { SMALL_TABLE_LENGTH = 0 };
#endif

typedef union {
    lanes halves[2];
    real at[2 * LANE_COUNT];
} SmallTable;

// The index counts modulo the length.
INLINE lanes small_table_at(const SmallTable *table, lanes_fixed index) {
#if VECTOR_BYTES == 64
    return X86(permutex2var)(table->halves[0], (__m512i)index, table->halves[1]);
#elif VECTOR_BYTES == 32 && REAL_BITS == 32
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(table->halves[0], (__m256i)index),
                            _mm256_permutevar8x32_ps(table->halves[1], (__m256i)index),
                            (__m256)((lanes_unsigned)index << 28));
#else
    (void)index;
    return table->halves[0];
#endif
}

typedef real piece __attribute__((vector_size(16)));
typedef unsigned_fixed piece_unsigned __attribute__((vector_size(16)));

INLINE real lanes_total(lanes x) {
    const union {
        lanes whole;
        piece pieces[VECTOR_BYTES / 16];
    } parts = {x};
    piece sum = parts.pieces[0];
    UNROLL
    for (int i = 1; i < VECTOR_BYTES / 16; i++) sum += parts.pieces[i];
#if REAL_BITS == 32
    sum += __builtin_shufflevector(sum, sum, 2, 3, 0, 1);
#endif
    return sum[0] + sum[1];
}

INLINE real lanes_greatest(lanes x) {
#if VECTOR_BYTES == 64
    return X86(reduce_max)(x);
#else
    real greatest = x[0];
    UNROLL
    for (int lane = 1; lane < LANE_COUNT; lane++) greatest = x[lane] > greatest ? x[lane] : greatest;
    return greatest;
#endif
}

INLINE fixed lanes_total_fixed(lanes_unsigned n) {
    const union {
        lanes_unsigned whole;
        piece_unsigned pieces[VECTOR_BYTES / 16];
    } parts = {n};
    piece_unsigned sum = parts.pieces[0];
    UNROLL
    for (int i = 1; i < VECTOR_BYTES / 16; i++) sum += parts.pieces[i];
#if REAL_BITS == 32
    sum += __builtin_shufflevector(sum, sum, 2, 3, 0, 1);
#endif
    return (fixed)(sum[0] + sum[1]);
}
#endif

// A GPU's lanes compete for the cache's banks.
INLINE Record gather_needed(const real *table, lanes_fixed index, lanes_mask is_needed) {
#ifdef __CUDA_ARCH__
    if (!is_needed) return Record{};
#endif
    (void)is_needed;
    return gather_records(table, index);
}
