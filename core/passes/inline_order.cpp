#include "core/passes/inline_order.h"

#include "llvm/Analysis/InlineOrder.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// A call, and its place in the history of inlining.
using PendingCall = std::pair<CallBase *, int>;

class SmallestCalleeFirst final : public InlineOrder<PendingCall> {
public:
  size_t size() override { return heap.size(); }

  void push(const PendingCall &call) override {
    heap.push_back({call, call.first->getCalledFunction()->getInstructionCount()});
    raise(heap.size() - 1, 0);
  }

  /// A call whose callee has grown since it was queued goes back in.
  PendingCall pop() override {
    for (;;) {
      std::swap(heap.front(), heap.back());
      Entry first = heap.pop_back_val();
      settle(0);
      if (first.call.first->getCalledFunction()->getInstructionCount() <= first.calleeSize)
        return first.call;
      push(first.call);
    }
  }

  void erase_if(function_ref<bool(PendingCall)> isGone) override {
    llvm::erase_if(heap, [&](const Entry &entry) { return isGone(entry.call); });
    for (size_t place = heap.size() / 2; place-- > 0;)
      settle(place);
  }

private:
  struct Entry {
    PendingCall call;
    unsigned calleeSize;
  };

  bool precedes(size_t one, size_t other) const {
    return heap[one].calleeSize < heap[other].calleeSize;
  }

  void raise(size_t place, size_t top) {
    for (; place > top && precedes(place, (place - 1) / 2); place = (place - 1) / 2)
      std::swap(heap[place], heap[(place - 1) / 2]);
  }

  /// Sinks an entry to a leaf, to the right where children are equal, and raises it from there.
  void settle(size_t top) {
    size_t place = top;
    for (size_t left = (2 * place) + 1; left < heap.size(); left = (2 * place) + 1) {
      size_t child = left + 1 == heap.size() || precedes(left, left + 1) ? left : left + 1;
      std::swap(heap[std::exchange(place, child)], heap[child]);
    }
    raise(place, top);
  }

  SmallVector<Entry> heap;
};

std::unique_ptr<InlineOrder<PendingCall>> makeOrder(FunctionAnalysisManager & /*functions*/,
                                                    const InlineParams & /*parameters*/,
                                                    ModuleAnalysisManager & /*modules*/,
                                                    Module & /*module*/) {
  return std::make_unique<SmallestCalleeFirst>();
}

} // namespace

void registerInlineOrder(ModuleAnalysisManager &analyses) {
  analyses.registerPass([] { return PluginInlineOrderAnalysis(makeOrder); });
}

} // namespace phasewalk
