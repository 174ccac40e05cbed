// The flags of clang and gcc that Phasewalk knows. Flags come in links, so no flag reaches clang unless a row allows it.

export type Flag = {
  /** Matches the whole flag. For a flag that has a value, it matches the part before the value. */
  pattern: RegExp;
  /** What the value is. It may be joined to the flag, or be the next word. */
  value?: "macro" | "folder" | "file" | "word";
} & FlagUse;

type FlagUse =
  /** It is given to clang. `architecture` is what it implies if no target is chosen. */
  | { use: "clang"; architecture?: string }
  /** It sets the program's option of that name. */
  | { use: "D" | "I" | "std" | "target" }
  /** It is a level of optimisation. */
  | { use: "level" }
  /** It leaves no mark in IR, so the core is told of it. */
  | { use: "functionSections" | "dataSections" }
  /** It has no bearing on the code, and a note says so. */
  | { use: "none" }
  /** `why` ends the sentence that refuses it. */
  | { use: "refused"; why: string };

/** Each pattern is a regular expression, and spaces separate them. */
function flags(use: FlagUse, patterns: string): Flag[] {
  return [{ ...use, pattern: new RegExp(`^(?:${patterns.trim().split(/\s+/).join("|")})$`) }];
}

function withValue(value: NonNullable<Flag["value"]>, use: FlagUse, patterns: string): Flag[] {
  return [{ ...use, value, pattern: new RegExp(`^(?:${patterns.split(" ").join("|")})`) }];
}

const clang = { use: "clang" } as const;
const none = { use: "none" } as const;
const refused = (why: string): FlagUse => ({ use: "refused", why });
const name = "[\\w.+-]+";

/** The first row that matches counts. */
const flagTable: Flag[] = [
  ...flags(refused("only its own name tells Phasewalk of a processor"), "-m(cpu|arch|tune)=native"),
  ...flags(refused("it reads a file that only another compiler can have made"), "-include-pch -fprofile-\\S*use.*"),
  ...flags(refused("Phasewalk reads no file of flags. Paste the flags that are in it"), "@.*"),
  ...flags(refused("it would change the size of pointers. Choose a target instead"), "-m(16|32|x32)"),
  ...flags(refused("only little-endian targets are built"), "-mbig-endian -EB"),
  ...flags(
    refused("it adds instrumentation, which needs a library that Phasewalk lacks"),
    "-fsanitize.* -fprofile-.* -fcoverage-.* -ftest-coverage --coverage -pg -finstrument-functions.*",
  ),
  ...flags(
    refused("it reaches into the compiler, and the steps decide what the optimiser does"),
    "-Xclang.* -mllvm.* -Xpreprocessor -Wp,.* -fplugin.* -fpass-plugin.*",
  ),
  ...withValue("word", refused("a file's extension tells its language. Rename the file instead"), "-x"),

  ...withValue("macro", { use: "D" }, "-D"),
  ...withValue("folder", { use: "I" }, "-I"),
  ...withValue("word", { use: "std" }, "--?std= --std$"),
  ...withValue("word", { use: "target" }, "--target= --?target$"),
  ...flags({ use: "level" }, "-O([0-4sgz]|fast)?"),
  ...flags({ use: "functionSections" }, "-f(no-)?function-sections"),
  ...flags({ use: "dataSections" }, "-f(no-)?data-sections"),

  // The preprocessor.
  ...withValue("macro", clang, "-U"),
  ...withValue("file", clang, "-include -imacros"),
  ...withValue("folder", clang, "-isystem -iquote -idirafter"),
  ...flags(clang, "-nostdinc -nostdlibinc -nostdinc\\+\\+ -pthread -trigraphs -f(file|macro)-prefix-map=[\\w./=+-]+"),

  // The language, and what the compiler may assume.
  ...flags(
    clang,
    `-ffreestanding -fhosted -ftrapv -fbuiltin -fno-builtin(-\\w+)? -fno-inline(-functions)? -fgnuc-version=[\\d.]+
     -f(no-)?(strict-aliasing|strict-overflow|strict-enums|wrapv|wrapv-pointer|delete-null-pointer-checks)
     -f(no-)?(short-enums|short-wchar|signed-char|unsigned-char|common|gnu89-inline|ms-extensions|asm|finite-loops)
     -f(no-)?(merge-all-constants|jump-tables|unroll-loops|dollars-in-identifiers|strict-return) -fpack-struct(=\\d+)?
     -fstrict-flex-arrays=[0-3] -ftrivial-auto-var-init=(zero|pattern|uninitialized)`,
  ),
  ...flags(
    clang,
    `-f(no-)?(exceptions|cxx-exceptions|rtti|threadsafe-statics|use-cxa-atexit|sized-deallocation|aligned-new)
     -f(no-)?(elide-constructors|char8_t|operator-names|check-new|permissive|strict-vtable-pointers)
     -f(template-depth|constexpr-depth|constexpr-steps|bracket-depth)=\\d+`,
  ),
  ...flags(
    clang,
    `-f(no-)?(fast-math|math-errno|finite-math-only|unsafe-math-optimizations|associative-math|reciprocal-math)
     -f(no-)?(signed-zeros|trapping-math|rounding-math|approx-func|honor-nans|honor-infinities)
     -ffp-contract=(on|off|fast) -ffp-model=(precise|strict|fast)`,
  ),

  // Linkage, frames and hardening.
  ...flags(
    clang,
    `-f(no-)?(pic|PIC|pie|PIE|plt|semantic-interposition|visibility-inlines-hidden)
     -fvisibility=(default|hidden|protected|internal) -ftls-model=[a-z-]+
     -f(no-)?(omit-frame-pointer|unwind-tables|asynchronous-unwind-tables|optimize-sibling-calls|stack-clash-protection)
     -m(no-)?(omit-leaf-frame-pointer|red-zone) -fno-stack-protector -fstack-protector(-strong|-all)?
     -fcf-protection(=\\w+)? -mbranch-protection=${name} -falign-functions=\\d+`,
  ),

  // The processor.
  ...flags({ ...clang, architecture: "thumb" }, `-mthumb -mcpu=cortex-m${name} -march=armv[\\d.]+[es]?-?m[\\w.+]*`),
  ...flags({ ...clang, architecture: "x86_64" }, `-m64 -march=x86-64[\\w-]*`),
  ...flags({ ...clang, architecture: "riscv32" }, "-march=rv32\\w+"),
  ...flags({ ...clang, architecture: "riscv64" }, "-march=rv64\\w+"),
  ...flags(
    clang,
    `-m(cpu|arch|tune|fpu)=${name} -mfloat-abi=(soft|softfp|hard) -m(soft|hard)-float -mcmodel=\\w+
     -mabi=(aapcs(-linux)?|(ilp32|lp64)[fde]?|sysv) -marm -mlittle-endian
     -m(no-)?(unaligned-access|strict-align|long-calls|execute-only|relax|save-restore|outline-atomics|implicit-float)
     -mno-movt -mgeneral-regs-only -msmall-data-limit=\\d+ -mprefer-vector-width=\\w+
     -m(no-)?(mmx|sse[\\d.]*|ssse3|avx\\w*|fma|f16c|bmi2?|popcnt|lzcnt|aes|pclmul|sha|movbe|cx16|crc32|crc|x87)
     -m(no-)?(simd128|relaxed-simd|bulk-memory|sign-ext|nontrapping-fptoint|mutable-globals|tail-call)`,
  ),

  // Outputs, warnings, debug information and linking.
  ...withValue("word", none, "-o -MF -MT -MQ -MJ -L -l -T -Xlinker$ -Xassembler$ -z$ -u$ -e$"),
  ...withValue("word", none, "--sysroot= --sysroot$ -isysroot --gcc-toolchain= --?specs= --?specs$ -B"),
  ...flags(
    none,
    `-c -S -emit-llvm -v -pipe -save-temps(=\\w+)? -MM?D -MP -W.* -w -pedantic(-errors)? -Qunused-arguments -g.*
     -f(no-)?(color-diagnostics|diagnostics-\\S+|caret-diagnostics|show-\\S+|discard-value-names|ident|addrsig)
     -f(message-length|error-limit|max-errors)=\\d+ -fdebug-prefix-map=.* -fstack-usage -fcyclomatic-complexity
     -f(no-)?(verbose-asm|integrated-as|standalone-debug|var-tracking\\S*|eliminate-unused-debug-types) -ftime-\\S+
     -R.* -m(no-)?thumb-interwork -no-canonical-prefixes -stdlib=libc\\+\\+ --?rtlib=.* -fuse-ld=.*
     -static\\S* -shared -rdynamic -s -(no-)?pie -nostdlib(\\+\\+)? -nostartfiles -nodefaultlibs`,
  ),

  // These choose passes, which is the job of the steps.
  ...flags(
    { use: "level" },
    `-f(no-)?(lto(=\\w+)?|fat-lto-objects|vectorize|slp-vectorize|tree-vectorize) -finline-functions`,
  ),
];

export function findFlag(word: string): Flag | undefined {
  return flagTable.find(({ pattern }) => pattern.test(word));
}

/** Whether the word is a flag whose value is the next word. */
export function awaitsValue(word: string): boolean {
  const flag = findFlag(word);
  return flag?.value !== undefined && flag.pattern.exec(word)?.[0] === word && !word.endsWith("=");
}
