#include "hub/schema_source.h"
