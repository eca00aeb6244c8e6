/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Models that predict from stored values, wherever those came from. A score is stored too, under
 * the model's name, and one that is there already stays.
 */

#ifndef VMAFX_HOST_RESULTS_PREDICTION_H
#define VMAFX_HOST_RESULTS_PREDICTION_H

#include "host/model/model.h"
#include "host/results/store.h"

/* Stores the model's own score at each index, until an input is missing. */
int vx_predict(VxStore *store, const VxModel *model, VxIndices indices, VxError *error);

/* Does the same for a collection's other members, and for their statistics. */
int vx_predict_members(VxStore *store, const VxModel *model, VxIndices indices, VxError *error);

#endif /* VMAFX_HOST_RESULTS_PREDICTION_H */
