// The four rows of statistics that exploration prints after each depth.
//
// The "full" rows count the nodes of the unpruned tree that each kind of edge stands for: an edge
// pruned at one depth would have had A children at the next. So after depth d the last row sums to
// 1 + A + ... + A^d, which checks that no edge was lost.
#pragma once

#include "llvm/Support/JSON.h"

#include <array>

namespace phasewalk {

enum class EdgeKind : uint8_t { Unpruned, SelfPruned, CrossPruned, BackPruned, Dropped };

constexpr std::array<llvm::StringLiteral, 5> edgeKindNames = {
    "unpruned", "self_pruned", "cross_pruned", "back_pruned", "dropped"};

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

  const Row &row(RowName name) const { return rows[name]; }
  /// Whether the full rows sum to the size of the tree. True once that is too large to check.
  bool accountsForTree() const;
  std::vector<std::string> formatTable() const;
  llvm::json::Value describeRows() const;

private:
  double actions;
  /// The nodes of the unpruned tree at this depth, and down to it.
  double treeWidth = 1;
  double treeSize = 1;
  std::array<Row, 4> rows = {};
};

/// An infinite cell is null.
llvm::json::Value describeRow(const ExploreStatistics::Row &row);

} // namespace phasewalk
