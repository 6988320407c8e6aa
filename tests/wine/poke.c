/* Does to the game's window what only another Windows program can.
 *   poke minimise | restore
 *   poke hold PATH MS    keeps a file open for reading, as a virus scanner does, and says when it has it */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

static int hold(const wchar_t *path, int milliseconds) {
  if (CreateFileW(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE) return 1;
  puts("held");
  fflush(stdout);
  Sleep(milliseconds);
  return 0;
}

int wmain(int count, wchar_t **words) {
  if (count == 4 && !wcscmp(words[1], L"hold")) return hold(words[2], _wtoi(words[3]));
  HWND window = FindWindowW(NULL, L"Redoubt");
  if (count < 2 || !window) return 1;
  return !PostMessageW(window, WM_SYSCOMMAND, wcscmp(words[1], L"minimise") ? SC_RESTORE : SC_MINIMIZE, 0);
}
