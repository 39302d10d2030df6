pub type Thing {
  size: Int,
}
