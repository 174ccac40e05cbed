// The one door into the core: a method's name and a JSON request in, a JSON reply out.
//
// Every worker holds a Service, whether it steps episodes, evaluates for a search or coordinates
// one. Apart from running searches and training it holds only caches, and says what it lacks
// (Failure::Kind).
#pragma once

#include "core/observations/subject.h"
#include "core/search/search_run.h"
#include "core/service/message.h"

#include <list>

namespace phasewalk {

namespace mlgo {
class Trainer;
}

struct Reply {
  /// {"result": ...} or {"error": {"kind", "message"}}.
  std::string json;
  Blobs blobs;
};

class Service {
public:
  explicit Service(WorkListener listener = {}) : listener(std::move(listener)) {}

  /// `program` is the id that "prepare" gave, for the methods that work on one.
  Reply call(llvm::StringRef method, llvm::StringRef program, llvm::StringRef request,
             Blobs blobs = {});

  /// What the methods share. They are listed in service.cpp.
  struct Call {
    Service &service;
    llvm::StringRef programId;
    const llvm::json::Value &request;
    Blobs input;
    Blobs &output;

    llvm::Expected<Program *> program() const;
  };

  WorkListener listener;
  Assets assets;
  /// The most recently used first.
  std::list<std::pair<std::string, Program>> programs;
  std::map<int64_t, std::unique_ptr<SearchRun>> searches;
  std::map<int64_t, std::shared_ptr<mlgo::Trainer>> trainers;

private:
  llvm::Expected<llvm::json::Value> dispatch(llvm::StringRef method, llvm::StringRef program,
                                             llvm::StringRef request, Blobs input, Blobs &output);
  void trim();
};

} // namespace phasewalk
