#include "tree/spool.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "tree/hazards.h"

namespace linkproof {

Spool::~Spool() {
  if (!stream_) return;
  stream_->clear_error();  // append has reported it
  [[maybe_unused]] const std::error_code losesNothing = llvm::sys::fs::closeFile(reader_);
}

Error Spool::create() {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<128> model;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, model);
  const std::string directory = model.str().str();
  llvm::sys::path::append(model, "linkproof-%%%%%%%%%%%%");
  llvm::SmallString<128> path;
  int writer = -1;
  std::error_code code = fs::createUniqueFile(model, writer, path, fs::OF_Delete, fs::owner_all);
  std::unique_ptr<llvm::raw_fd_ostream> stream;
  if (!code) {
    stream = std::make_unique<llvm::raw_fd_ostream>(writer, /*shouldClose=*/true, /*unbuffered=*/true);
    code = llvm::errorToErrorCode(fs::openNativeFileForRead(path).moveInto(reader_));
    if (const std::error_code kept = fs::remove(path)) code = kept;
  }
  stopIfExhausted(code, cat("cannot make a temporary file in ", directory));
  if (code)
    return failure("cannot make a temporary file in ", directory, ": ", code.message(),
                   "; set TMPDIR to a directory that you can write to");
  stream_ = std::move(stream);
  return Error::success();
}

Error Spool::append(StringRef bytes) {
  if (!stream_) {
    if (Error error = create()) return error;
  }
  *stream_ << bytes;
  size_ += bytes.size();
  stopIfExhausted(stream_->error(), "cannot write a temporary file (TMPDIR chooses the directory)");
  if (stream_->has_error()) return failure("cannot write a temporary file: ", stream_->error().message());
  return Error::success();
}

Extent Spool::extent(uint64_t offset, uint64_t size) const {
  return {reader_, offset, size};
}

std::shared_ptr<Spools> sharedSpools() {
  static std::weak_ptr<Spools> inUse;
  std::shared_ptr<Spools> spools = inUse.lock();
  if (!spools) inUse = spools = std::make_shared<Spools>();
  return spools;
}

Expected<std::unique_ptr<llvm::MemoryBuffer>> Spool::map(uint64_t offset, uint64_t size) const {
  auto buffer = llvm::MemoryBuffer::getOpenFileSlice(reader_, "", size, static_cast<int64_t>(offset));
  stopIfExhausted(buffer.getError(), "cannot read a temporary file");
  return llvm::errorOrToExpected(std::move(buffer));
}

}  // namespace linkproof
