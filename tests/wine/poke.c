/* Does to the game's window what only another Windows program can.
 *   poke drop PATH...    drops files on it
 *   poke minimise | restore
 *   poke hold PATH MS    keeps a file open for reading, as a virus scanner does, and says when it has it */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

#include <shlobj.h>

static int drop(HWND window, int count, wchar_t **paths) {
  size_t letters = 1;
  for (int i = 0; i < count; i++) letters += wcslen(paths[i]) + 1;
  HGLOBAL memory = GlobalAlloc(GHND, sizeof(DROPFILES) + letters * sizeof(wchar_t));
  DROPFILES *files = GlobalLock(memory);
  *files = (DROPFILES){.pFiles = sizeof *files, .fWide = TRUE};
  for (wchar_t *name = (wchar_t *)(files + 1); count-- > 0; name += wcslen(name) + 1) wcscpy(name, *paths++);
  GlobalUnlock(memory);
  return !PostMessageW(window, WM_DROPFILES, (WPARAM)memory, 0);
}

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
  if (!wcscmp(words[1], L"drop")) return drop(window, count - 2, words + 2);
  return !PostMessageW(window, WM_SYSCOMMAND, wcscmp(words[1], L"minimise") ? SC_RESTORE : SC_MINIMIZE, 0);
}
