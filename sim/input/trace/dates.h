/* Dates as people and spreadsheets spell them: "28/01/2021 17:00", "Jan 28, 2021 5:00 PM". */
#pragma once

#include "sim/base/timestamp.h"

typedef enum { ORDER_UNKNOWN, ORDER_DAY_FIRST, ORDER_MONTH_FIRST } DateOrder;

typedef struct {
    WrittenTime time;
    DateOrder shows; /* the order that this date proves, as 28/01/2021 does */
    bool ambiguous;  /* 01/02/2021: read in the order given, or else day first */
} SpelledDate;

/* False when the text is no date, or none in the order given. */
bool date_read(const char *text, DateOrder order, SpelledDate *date);
