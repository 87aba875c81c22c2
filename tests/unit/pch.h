// What nearly every test includes, compiled once.
#include <gmock/gmock.h>

#include "../../cmake/pch.h"
