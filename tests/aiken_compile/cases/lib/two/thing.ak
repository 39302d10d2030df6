pub type Thing {
  size: ByteArray,
}
