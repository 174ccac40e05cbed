// Spaces as JSON, in two forms. A Scalar of int32 from 0 upwards, named "depth", is
//
//   described as   {"kind": "Scalar", "name": "depth", "dtype": "int32", "min": 0}
//   serialised as  {"int64_value": {"min": 0}}
#pragma once

#include "core/spaces/space.h"

#include "llvm/Support/JSON.h"

namespace phasewalk {

/// Describes the whole space, in the form that the engine's TypeScript holds. An infinite bound is
/// "inf" or "-inf".
llvm::json::Value describeSpace(const Space &space);
/// The inverse of describeSpace. A field that has a default may be left out.
llvm::Expected<Space> readDescribedSpace(const llvm::json::Value &description);

/// The form of CompilerGym's protocol, which has no names, formats or descriptions. A bound that is
/// infinite or its type's extreme is left out, or is null within a tensor.
llvm::json::Value serializeSpace(const Space &space);
/// A bound that was left out becomes its type's extreme.
llvm::Expected<Space> deserializeSpace(const llvm::json::Value &record);

} // namespace phasewalk
