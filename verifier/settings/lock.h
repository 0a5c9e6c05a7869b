// Runs that add to one settings file take turns, so that none writes over another's entries.
#pragma once

#include <string>

namespace linkproof {

class SettingsLock {
 public:
  /// Waits for its turn. Where no file can be made beside the settings, they cannot be replaced either.
  explicit SettingsLock(const std::string& settingsPath);
  SettingsLock(const SettingsLock&) = delete;
  SettingsLock& operator=(const SettingsLock&) = delete;
  ~SettingsLock();

 private:
  std::string path_;
  int descriptor_ = -1;
};

}  // namespace linkproof
