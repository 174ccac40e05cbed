#include "core/execution/host_job.h"

using namespace llvm;

namespace phasewalk {

Expected<HostAnswer> askHost(const Subject &subject, HostTask task,
                             function_ref<Expected<std::string>()> makeObject) {
  std::string question = (spellingOf(task) + " " + subject.state.key.hex()).str();
  const StringMap<HostAnswer> &answers = subject.assets.hostAnswers;
  if (auto answer = answers.find(question); answer != answers.end())
    return answer->second;
  Expected<std::string> object = makeObject();
  if (!object)
    return HostAnswer{.error = toString(object.takeError())};
  return unmet(NeedsHost{.task = task,
                         .question = question,
                         .state = subject.state.key.hex(),
                         .object = {std::move(*object)}});
}

} // namespace phasewalk
