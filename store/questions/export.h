#pragma once

#include "store/questions/questions.h"
