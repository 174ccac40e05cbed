// The four rows of statistics that exploration prints after each depth.
//
// The "full" rows count the nodes of the unpruned tree that each kind of edge stands for: an edge
// pruned at one depth would have had A children at the next. So after depth d the last row sums to
// 1 + A + ... + A^d, which checks that no edge was lost.
#pragma once

#include "core/search/runtime/report.h"

#include <array>

namespace phasewalk {

constexpr auto edgeKindNames = spellingsOf(EdgeKind());

class ExploreStatistics {
public:
  using Row = std::array<double, edgeKindNames.size()>;
  enum RowName : uint8_t { AddedThisDepth, FullThisDepth, AddedAcrossDepths, FullAcrossDepths };

  /// Starts with the start state as one unpruned node.
  explicit ExploreStatistics(size_t actions);

  void beginDepth();
  void count(EdgeKind kind, double edges = 1);
  /// Moves nodes from unpruned to dropped.
  void drop(size_t nodes);

  /// Whether the full rows sum to the size of the tree. True once that is too large to check.
  bool accountsForTree() const;
  std::vector<std::string> formatTable() const;
  std::vector<StatisticsRow> describeRows() const;
  DepthCounts addedThisDepth() const {
    return std::make_from_tuple<DepthCounts>(rows[AddedThisDepth]);
  }

private:
  double actions;
  /// The nodes of the unpruned tree at this depth, and down to it.
  double treeWidth = 1;
  double treeSize = 1;
  std::array<Row, 4> rows = {};
};

} // namespace phasewalk
