#include "core/search/algorithms/explore/explore_statistics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace phasewalk {
namespace {

constexpr double largestCounted = 1e9;
constexpr StringLiteral rowLabels[] = {"added this depth", "full nodes this depth",
                                       "added across depths", "full added across depths"};

double sum(const ExploreStatistics::Row &row) {
  return std::accumulate(row.begin(), row.end(), 0.0);
}

std::string formatCell(double count) {
  return std::isinf(count) ? formatv("{0,16}", "inf").str()
                           : formatv("{0,16:N}", static_cast<uint64_t>(count)).str();
}

} // namespace

ExploreStatistics::ExploreStatistics(size_t actions) : actions(static_cast<double>(actions)) {
  count(EdgeKind::Unpruned);
}

void ExploreStatistics::beginDepth() {
  treeWidth *= actions;
  treeSize += treeWidth;
  rows[AddedThisDepth] = {};
  rows[FullThisDepth][static_cast<size_t>(EdgeKind::Unpruned)] = 0;
  for (auto [thisDepth, acrossDepths] : zip(rows[FullThisDepth], rows[FullAcrossDepths])) {
    thisDepth *= actions;
    acrossDepths += thisDepth;
    for (double *cell : {&thisDepth, &acrossDepths})
      if (*cell > largestCounted)
        *cell = std::numeric_limits<double>::infinity();
  }
}

void ExploreStatistics::count(EdgeKind kind, double edges) {
  for (Row &row : rows)
    row[static_cast<size_t>(kind)] += edges;
}

void ExploreStatistics::drop(size_t nodes) {
  count(EdgeKind::Unpruned, -static_cast<double>(nodes));
  count(EdgeKind::Dropped, static_cast<double>(nodes));
}

bool ExploreStatistics::accountsForTree() const {
  return treeSize > largestCounted ||
         (sum(rows[FullThisDepth]) == treeWidth && sum(rows[FullAcrossDepths]) == treeSize);
}

std::vector<std::string> ExploreStatistics::formatTable() const {
  std::vector<std::string> lines = {formatv("{0,24} ", "")};
  for (StringRef name : edgeKindNames)
    lines.back() += formatv("{0,16}", name);
  lines.back() += formatv("{0,16}", "sum");
  for (auto [label, row] : zip(rowLabels, rows)) {
    lines.push_back(formatv("{0,24} ", label));
    for (double cell : row)
      lines.back() += formatCell(cell);
    lines.back() += formatCell(sum(row));
  }
  return lines;
}

std::vector<StatisticsRow> ExploreStatistics::describeRows() const {
  auto ifFinite = [](double cell) {
    return std::isinf(cell) ? Nullable<double>() : Nullable<double>(cell);
  };
  auto describe = [&](auto... cells) { return TreeCounts{ifFinite(cells)...}; };
  std::vector<StatisticsRow> described;
  for (auto [label, row] : zip(rowLabels, rows))
    described.push_back({label.str(), std::apply(describe, row)});
  return described;
}

} // namespace phasewalk
