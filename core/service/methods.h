// The functions behind the rows of methods.def.
#pragma once

#include "core/service/messages/catalog.h"
#include "core/service/messages/episodes.h"
#include "core/service/messages/inspection.h"
#include "core/service/messages/mlgo.h"
#include "core/service/messages/programs.h"
#include "core/service/messages/searches.h"
#include "core/service/messages/spaces.h"
#include "core/service/service.h"
#include "core/user_passes/api.h"

namespace phasewalk::methods {

// A method may move from its request.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are types.
#define METHOD(name, Request, Result) llvm::Expected<Result> name(Call &call, Request &request);
#include "core/service/methods.def"
#undef METHOD

} // namespace phasewalk::methods
