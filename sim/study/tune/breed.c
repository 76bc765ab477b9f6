#include "sim/study/tune/breed.h"

#include "models/common/alloc.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SURROGATE_SAMPLES = 40, SURROGATE_OUTPUTS = MOST_LIMITS + 2 };

typedef struct {
    const Population *population;
    size_t count;
    double scales[MOST_KNOBS_OF_A_GROUP]; /* from rungs to the kernel's lengths */
    double places[SURROGATE_SAMPLES][MOST_KNOBS_OF_A_GROUP];
    double factor[SURROGATE_SAMPLES][SURROGATE_SAMPLES]; /* Cholesky's, of the covariance */
    struct {
        double mean, deviation;
        double whitened[SURROGATE_SAMPLES];
    } outputs[SURROGATE_OUTPUTS];
} Surrogate;

enum { AIM, TIEBREAK, FIRST_LIMIT };

/* Results are stepped, not smooth: this share of their variance is taken for noise. */
static const double NOISE = 0.01;

/* Past this, how far a limit is broken or kept says little about where it lies. */
static const double FARTHEST_EXCESS = 1.5;

typedef struct {
    double mean, deviation;
} Posterior;

static void place(const Surrogate *surrogate, const Rung *point, double *coordinates)
{
    const Population *population = surrogate->population;
    for (size_t k = 0; k < population->group.count; k++)
        coordinates[k] = point[population->group.knobs[k]] * surrogate->scales[k];
}

static double squared_distance(const Surrogate *surrogate, const double *a, const double *b)
{
    double sum = 0;
    for (size_t k = 0; k < surrogate->population->group.count; k++)
        sum += (a[k] - b[k]) * (a[k] - b[k]);
    return sum;
}

/* Matérn's kernel of order 3/2, which allows for kinks. */
static double covariance(const Surrogate *surrogate, const double *a, const double *b)
{
    double distance = sqrt(3 * squared_distance(surrogate, a, b));
    return (1 + distance) * exp(-distance);
}

static double output_of(const Trial *trial, size_t output)
{
    if (output < FIRST_LIMIT)
        return output == AIM ? trial_merit(trial, 0) : trial->tiebreak_level;
    return FARTHEST_EXCESS * tanh(trial->excess[output - FIRST_LIMIT] / FARTHEST_EXCESS);
}

/* Solves factor × x = vector in place, and returns the square of x's length. */
static double whiten(const Surrogate *surrogate, double *vector)
{
    double squares = 0;
    for (size_t i = 0; i < surrogate->count; i++) {
        double rest = vector[i];
        for (size_t j = 0; j < i; j++)
            rest -= surrogate->factor[i][j] * vector[j];
        vector[i] = rest / surrogate->factor[i][i];
        squares += vector[i] * vector[i];
    }
    return squares;
}

static void choose_samples(Surrogate *surrogate, const Rung *centre, const Trial **samples)
{
    const Population *population = surrogate->population;
    const Positions *stock = &population->stock;
    double middle[MOST_KNOBS_OF_A_GROUP], other[MOST_KNOBS_OF_A_GROUP];
    double *distances = alloc_zeroed(stock->count, sizeof *distances);
    place(surrogate, centre, middle);
    for (size_t i = 0; i < stock->count; i++) {
        place(surrogate, population->store->trials[stock->items[i]].point, other);
        distances[i] = squared_distance(surrogate, middle, other);
    }
    size_t nearest[SURROGATE_SAMPLES];
    surrogate->count = LESSER(stock->count, SURROGATE_SAMPLES);
    gsl_sort_smallest_index(nearest, surrogate->count, distances, 1, stock->count);
    for (size_t i = 0; i < surrogate->count; i++) {
        samples[i] = &population->store->trials[stock->items[nearest[i]]];
        place(surrogate, samples[i]->point, surrogate->places[i]);
    }
    free(distances);
}

/* The population's stock must not be empty. */
static void surrogate_fit(Surrogate *surrogate, const Population *population, const Rung *centre)
{
    const Trial *samples[SURROGATE_SAMPLES];
    surrogate->population = population;
    for (size_t k = 0; k < population->group.count; k++) {
        size_t rungs = population->store->problem.space->knobs.items[population->group.knobs[k]]
                           .axis.values.count;
        surrogate->scales[k] = 1.0 / (double)GREATER(rungs, 4);
    }
    choose_samples(surrogate, centre, samples);

    size_t count = surrogate->count;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j <= i; j++)
            surrogate->factor[i][j] =
                covariance(surrogate, surrogate->places[i], surrogate->places[j]) +
                (i == j ? NOISE : 0);
    gsl_matrix_view matrix =
        gsl_matrix_view_array_with_tda(&surrogate->factor[0][0], count, count, SURROGATE_SAMPLES);
    gsl_linalg_cholesky_decomp1(&matrix.matrix);

    for (size_t output = 0; output < FIRST_LIMIT + population->limit_count; output++) {
        double *values = surrogate->outputs[output].whitened, mean = 0;
        for (size_t i = 0; i < count; i++) {
            values[i] = output_of(samples[i], output);
            mean += values[i] / (double)count;
        }
        for (size_t i = 0; i < count; i++)
            values[i] -= mean;
        surrogate->outputs[output].mean = mean;
        surrogate->outputs[output].deviation = sqrt(whiten(surrogate, values) / (double)count);
    }
}

static Posterior posterior(const Surrogate *surrogate, size_t output, const double *weights,
                           double doubt)
{
    Posterior result = {surrogate->outputs[output].mean,
                        fmax(surrogate->outputs[output].deviation * doubt, 1e-4)};
    for (size_t i = 0; i < surrogate->count; i++)
        result.mean += weights[i] * surrogate->outputs[output].whitened[i];
    return result;
}

/* Far out in the tail only the order matters, and the square keeps it. */
static double log_chance_below(Posterior value, double bound)
{
    double z = (bound - value.mean) / value.deviation;
    return z > -6 ? log(gsl_cdf_ugaussian_P(z)) : -3 - z * z / 2;
}

static double log_gain_below(Posterior value, double bound)
{
    double z = (bound - value.mean) / value.deviation;
    return log(value.deviation) +
           (z > -6 ? log(z * gsl_cdf_ugaussian_P(z) + gsl_ran_ugaussian_pdf(z)) : -5 - z * z / 2);
}

/* The logarithm of the gain over the best trial that can be expected of `point`. */
static double surrogate_promise(const Surrogate *surrogate, const Rung *point)
{
    const Population *population = surrogate->population;
    const Trial *best = population->best;
    double coordinates[MOST_KNOBS_OF_A_GROUP], weights[SURROGATE_SAMPLES];
    place(surrogate, point, coordinates);
    for (size_t i = 0; i < surrogate->count; i++)
        weights[i] = covariance(surrogate, coordinates, surrogate->places[i]);
    double doubt = sqrt(fmax(1 + NOISE - whiten(surrogate, weights), NOISE));

    /* Until a trial qualifies, the gain lies in breaking the limits by less. */
    double promise = 0;
    for (size_t i = 0; i < population->limit_count; i++)
        promise += log_chance_below(posterior(surrogate, FIRST_LIMIT + i, weights, doubt),
                                    fmax(output_of(best, FIRST_LIMIT + i), 0) * 0.9);
    if (!trial_qualifies(best))
        return promise;
    Posterior aim = posterior(surrogate, AIM, weights, doubt);
    if (best->aim > 0)
        return promise + log_gain_below(aim, output_of(best, AIM));

    /* An aim of 0 can only be kept, while the tie-break falls. */
    return promise + log_chance_below(aim, output_of(best, AIM) + 0.2) +
           log_gain_below(posterior(surrogate, TIEBREAK, weights, doubt), best->tiebreak_level);
}

/* The model picks one of a brood. It cannot foresee the lucky steps in a result, so some broods are
 * too small for it to have much say. */
enum { LARGE_BROOD = 40, SMALL_BROOD = 4, MOST_ATTEMPTS = 4 * LARGE_BROOD };

/* The optimum lies on the limits, so parents come from both sides of them: a low penalty favours
 * cheap trials that break a limit, and a high one those that keep all. */
static const double PENALTIES[] = {0.1, 0.3, 1, 3, 1000};

typedef struct {
    const Population *population;
    gsl_rng *random;
} Breeder;

static size_t below(const Breeder *breeder, size_t count)
{
    return gsl_rng_uniform_int(breeder->random, count);
}

static int rungs_of(const Breeder *breeder, size_t knob)
{
    return (int)breeder->population->store->problem.space->knobs.items[knob].axis.values.count;
}

static size_t any_knob(const Breeder *breeder)
{
    return breeder->population->group.knobs[below(breeder, breeder->population->group.count)];
}

/* The best trial at each rung of one knob is a contender, the better ones more often. That keeps
 * apart the regions where, say, a high floor or a long window does the work. */
static const Trial *choose_parent(const Breeder *breeder)
{
    const Population *population = breeder->population;
    double penalty = PENALTIES[below(breeder, LENGTH(PENALTIES))];
    size_t knob = any_knob(breeder), rungs = (size_t)rungs_of(breeder, knob), held = 0;
    const Trial *champions[MOST_RUNGS];
    double merits[MOST_RUNGS];
    for (size_t i = 0; i < rungs; i++)
        merits[i] = INFINITY;
    for (size_t i = 0; i < population->stock.count; i++) {
        const Trial *trial = &population->store->trials[population->stock.items[i]];
        Rung rung = trial->point[knob];
        double merit = trial_merit(trial, penalty);
        if (merit < merits[rung]) {
            held += isinf(merits[rung]) != 0;
            merits[rung] = merit;
            champions[rung] = trial;
        }
    }
    if (held == 0)
        return population->best;
    size_t order[MOST_RUNGS], rank = (gsl_ran_geometric(breeder->random, 0.3) - 1) % held;
    gsl_sort_smallest_index(order, rank + 1, merits, 1, rungs);
    return champions[order[rank]];
}

/* Mostly a rung or two, now and then anywhere. */
static void move_knob(const Breeder *breeder, size_t knob, Rung *point)
{
    int rungs = rungs_of(breeder, knob);
    int stride = (int)gsl_ran_geometric(breeder->random, fmin(0.6, 10.0 / rungs));
    int rung = point[knob] + (below(breeder, 2) ? stride : -stride);
    if (below(breeder, 5) == 0)
        rung = (int)below(breeder, (size_t)rungs);
    point[knob] = (Rung)GREATER(0, LESSER(rung, rungs - 1));
}

static void vary(const Breeder *breeder, const Trial *mate, Rung *point)
{
    const Population *population = breeder->population;
    bool crosses = below(breeder, 5) == 0;
    for (size_t k = 0; crosses && k < population->group.count; k++)
        if (below(breeder, 2))
            point[population->group.knobs[k]] = mate->point[population->group.knobs[k]];
    for (size_t moves = below(breeder, 3) + !crosses; moves > 0; moves--)
        move_knob(breeder, any_knob(breeder), point);
}

bool breed(const Population *population, uint64_t seed, Rung *point)
{
    if (population->stock.count == 0)
        return false;
    Breeder breeder = {population, gsl_rng_alloc(gsl_rng_taus2)};
    if (!breeder.random)
        alloc_failed();
    gsl_rng_set(breeder.random, (seed * 0x9E3779B97F4A7C15U) >> 32);
    const Trial *parent = choose_parent(&breeder), *mate = choose_parent(&breeder);
    Surrogate surrogate;
    surrogate_fit(&surrogate, population, parent->point);

    int brood = below(&breeder, 3) ? LARGE_BROOD : SMALL_BROOD;
    double highest = -INFINITY;
    for (int attempt = 0, born = 0; attempt < MOST_ATTEMPTS && born < brood; attempt++) {
        Rung child[MOST_KNOBS];
        memcpy(child, parent->point, sizeof child);
        vary(&breeder, mate, child);
        if (store_find(population->store, child))
            continue;
        born++;
        double promise = surrogate_promise(&surrogate, child);
        if (promise > highest) {
            highest = promise;
            memcpy(point, child, sizeof child);
        }
    }
    gsl_rng_free(breeder.random);
    return highest > -INFINITY;
}
