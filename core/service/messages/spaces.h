// The requests about spaces. core/spaces/space_json.h shows the two forms in which users write
// them.
#pragma once

#include "core/spaces/datum.h"
#include "core/support/message.h"

namespace phasewalk {

using SpaceDefinition = Document<"SpaceDefinition">;
using SpaceDescription = Document<"SpaceDescription">;
using SpaceRecord = Document<"SpaceRecord">;

struct SpaceRequest {
  SpaceDefinition space;
  MESSAGE_FIELDS(SpaceRequest, space)
};

struct RecordRequest {
  SpaceRecord record;
  MESSAGE_FIELDS(RecordRequest, record)
};

struct MemberRequest {
  SpaceDefinition space;
  Datum value;
  MESSAGE_FIELDS(MemberRequest, space, value)
};

struct SpacePair {
  SpaceDefinition space;
  SpaceDefinition other;
  MESSAGE_FIELDS(SpacePair, space, other)
};

struct SampleRequest {
  SpaceDefinition space;
  uint64_t seed = 0;
  /// How many samples have been drawn with this seed before.
  uint32_t draw = 0;
  MESSAGE_FIELDS(SampleRequest, space, seed, draw)
};

struct IndicesRequest {
  SpaceDefinition space;
  std::vector<int> indices;
  MESSAGE_FIELDS(IndicesRequest, space, indices)
};

struct NamesRequest {
  SpaceDefinition space;
  std::string text;
  MESSAGE_FIELDS(NamesRequest, space, text)
};

} // namespace phasewalk
