; No pass can shrink it.
define void @f() {
  ret void
}
