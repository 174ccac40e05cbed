; 19 instructions: 10 after mem2reg, and 9 once instsimplify has dropped the `add 0`.
target triple = "x86_64-unknown-linux-gnu"
define i32 @sum(i32 %n) {
entry:
  %total = alloca i32
  %i = alloca i32
  store i32 0, ptr %total
  store i32 0, ptr %i
  br label %test
test:
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, %n
  br i1 %more, label %body, label %done
body:
  %a = load i32, ptr %total
  %b = load i32, ptr %i
  %added = add i32 %a, %b
  store i32 %added, ptr %total
  %c = load i32, ptr %i
  %next = add i32 %c, 1
  store i32 %next, ptr %i
  br label %test
done:
  %result = load i32, ptr %total
  %same = add i32 %result, 0
  ret i32 %same
}
