#pragma once

// The whole API: read a grammar, derive it on a device, and render or export its scene. See docs/library.md.

#include "frond/analysis.hpp"
#include "frond/export.hpp"
#include "frond/scene.hpp"
