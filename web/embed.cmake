# cmake -DROOT=DIR -DFILES=LIST -DOUTPUT=FILE -P embed.cmake writes the source behind page_files.h.
set(entries "")
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} text)
  string(APPEND entries "    {\"/${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"web/page_files.h\"

std::span<const dragnet::web::PageFile> dragnet::web::PageFiles() {
  static const PageFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
