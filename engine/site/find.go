package site

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"report/engine"
	"report/engine/base/diag"
	"report/engine/internal/document/compose"
	"report/engine/internal/lang/markdown"
	"report/engine/internal/lang/spec"
	"report/engine/internal/parallel"
)

// group is the documents of a folder, or the lessons of a course in order.
type group struct {
	documents []document
	index     *document // of a course
}

type document struct {
	*engine.Document
	file engine.File
	// folder is where its outputs go, within the output folder.
	folder string
}

// search is what the paths of a request stand for.
type search struct {
	groups []group
	// passedOver lists the Markdown that is no page, each file with its reason.
	passedOver []string
	// needR lists the .Rmd and .qmd files of folders, which are pages only with --allow-r.
	needR     []string
	hasFolder bool

	fragments fragments
	taken     map[string]bool
	allowsR   bool
}

// named is what one path may stand for: a file, or the files and courses under a folder.
type named struct {
	top            engine.File // the folder
	isFolder       bool
	files, courses []engine.File
}

// find gives the documents that the paths on a command line stand for. It starts a build: from here on, each file
// must stay as it is.
func (d *Disk) find(paths []string, allowsR bool) (*search, error) {
	d.snapshot.Reset()
	s := &search{taken: map[string]bool{}, allowsR: allowsR}
	all := make([]named, len(paths))
	problems := make([]error, len(paths))
	for i, name := range paths {
		all[i], problems[i] = d.resolve(name)
		s.hasFolder = s.hasFolder || all[i].isFolder
		if all[i].isFolder || len(paths) > 1 {
			for _, file := range all[i].files {
				s.fragments.searchAround(file)
			}
		}
	}
	for _, found := range all {
		problems = append(problems, s.addDocuments(found))
		for _, course := range found.courses {
			problems = append(problems, s.addCourse(d, course, relative(found.top.Path, path.Dir(course.Path))))
		}
	}
	if err := errors.Join(problems...); err != nil || len(s.groups) > 0 {
		return s, err
	}
	hint := "`report init` writes one to start from"
	if lines := s.passedOverLines(); lines != nil {
		hint = strings.Join(lines, "; ")
	}
	return s, fmt.Errorf("there is no document in %s; %s", strings.Join(paths, ", "), hint)
}

// findOne gives the one document that a file, or a folder, stands for.
func (d *Disk) findOne(name string) (document, error) {
	found, err := d.find([]string{name}, false)
	if err != nil {
		return document{}, err
	}
	if len(found.groups) != 1 || len(found.groups[0].documents) != 1 {
		return document{}, fmt.Errorf("%s holds several documents; name one of them", name)
	}
	return found.groups[0].documents[0], nil
}

func (d *Disk) resolve(name string) (named, error) {
	file, err := d.InProject(name)
	if err != nil {
		return named{}, err
	}
	folder := engine.File{Project: file.Project, Path: path.Dir(file.Path)}
	switch {
	case path.Base(file.Path) == spec.CourseFile:
		return named{top: folder, isFolder: true, courses: []engine.File{file}}, nil
	case !file.Exists():
		files, courses, err := candidates(file)
		return named{file, true, files, courses}, err
	case !isMarkdown(file.Path) && !compose.IsSpec(file.Path):
		return named{}, fmt.Errorf("%s is not a document, which is a .md, .Rmd or .qmd file or a .yaml spec", name)
	}
	return named{top: folder, files: []engine.File{specOf(file)}}, nil
}

// addDocuments adds a path's files, except the fragments and those that an earlier path has named.
func (s *search) addDocuments(found named) error {
	files := slices.DeleteFunc(slices.Clone(found.files), func(file engine.File) bool {
		needsFlag := found.isFolder && !s.allowsR && markdown.DialectOf(file.Path).Foreign()
		if needsFlag {
			s.needR = append(s.needR, file.Name())
		}
		return needsFlag
	})
	documents, err := load(files, found.top.Path)
	documents = slices.DeleteFunc(documents, func(d document) bool {
		name := d.file.Name()
		if specOf(d.file) != d.file { // which stands for it
			return true
		}
		if reason := s.fragments.whyNoPage(d.file, found.isFolder); reason != "" && d.Lesson() == "" {
			s.passedOver = append(s.passedOver, name+" ("+reason+")")
			return true
		}
		isRepeat := s.taken[name]
		s.taken[name] = true
		return isRepeat
	})
	if len(documents) > 0 {
		s.groups = append(s.groups, group{documents: documents})
	}
	return err
}

func (s *search) addCourse(d *Disk, course engine.File, folder string) error {
	// A course is its own project, unless --root says otherwise.
	own, err := d.InProject(course.Name())
	if err != nil {
		return err
	}
	lessons, err := findCourse(own, folder)
	s.groups = append(s.groups, lessons)
	return err
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".qmd", ".rmd"}, strings.ToLower(path.Ext(name)))
}

// specOf gives NAME.yaml for NAME.md if that spec names it, since the narrative alone would not build.
func specOf(file engine.File) engine.File {
	if !isMarkdown(file.Path) {
		return file
	}
	beside := engine.File{Project: file.Project, Path: strings.TrimSuffix(file.Path, path.Ext(file.Path)) + ".yaml"}
	if beside.Exists() && strings.Contains(specText(beside), path.Base(file.Path)) {
		return beside
	}
	return file
}

// specText gives the text of a YAML file that is a spec, and "" for any other.
func specText(file engine.File) string {
	text, _ := file.Text() // what is not text is not a spec
	if !strings.Contains("\n"+text.Value, "\nnarrative:") {
		return ""
	}
	return text.Value
}

// candidates lists the files under a folder that may be documents, and its courses.
func candidates(folder engine.File) (files, courses []engine.File, err error) {
	notDocuments := []string{
		"readme", "changelog", "license", "licence", "contributing", "code_of_conduct", "node_modules",
	}
	err = fs.WalkDir(folder.Project.FS, folder.Path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file, base := engine.File{Project: folder.Project, Path: name}, strings.ToLower(entry.Name())
		word, _, _ := strings.Cut(base, ".")
		skipped := name != folder.Path && (base[0] == '.' || base[0] == '_' || slices.Contains(notDocuments, word))
		course := engine.File{Project: folder.Project, Path: path.Join(name, spec.CourseFile)}
		switch {
		case entry.IsDir() && skipped:
			return fs.SkipDir
		case entry.IsDir() && course.Exists():
			courses = append(courses, course)
			return fs.SkipDir
		case skipped || !entry.Type().IsRegular():
		case base == "course.yml":
			return diag.Errorf(diag.Pos{File: file.Name()},
				"rename this to %s to make its folder a course", spec.CourseFile)
		case path.Ext(base) == ".md", markdown.DialectOf(base).Foreign(), compose.IsSpec(base) && specText(file) != "":
			files = append(files, file)
		}
		return nil
	})
	return files, courses, err
}

func load(files []engine.File, top string) ([]document, error) {
	documents := make([]document, len(files))
	err := parallel.Try(len(files), func(i int) error {
		loaded, err := engine.LoadFile(files[i])
		documents[i] = document{loaded, files[i], relative(top, path.Dir(files[i].Path))}
		return err
	})
	if err != nil {
		return nil, err
	}
	return documents, nil
}

// relative gives a path as seen from a folder above it.
func relative(folder, name string) string {
	if folder == "." {
		return name
	}
	return path.Clean("./" + strings.TrimPrefix(name, folder))
}

func findCourse(file engine.File, folder string) (group, error) {
	text, err := file.Text()
	if err != nil {
		return group{}, err
	}
	course, err := compose.ParseCourse(text)
	problems, files := []error{err}, []engine.File{file}
	for _, lesson := range course.Lessons {
		found, err := findLesson(file, lesson.File.Value)
		files = append(files, found)
		problems = append(problems, diag.At(lesson.File.Pos, err))
	}
	if err == nil && len(course.Lessons) == 0 {
		problems = append(problems, diag.Errorf(text.Pos, "this course lists no `lessons`"))
	}
	if err := errors.Join(problems...); err != nil {
		return group{}, diag.WithSource(err, text)
	}
	documents, err := load(files, path.Dir(file.Path))
	if err != nil {
		return group{}, err
	}
	for i := range documents {
		documents[i].folder = path.Join(folder, documents[i].folder)
	}
	return group{documents: documents[1:], index: &documents[0]}, nil
}

func findLesson(course engine.File, written string) (engine.File, error) {
	entry, err := course.Beside(written)
	if err != nil {
		return entry, err
	}
	if !strings.HasPrefix(entry.Path, strings.TrimSuffix(course.Path, spec.CourseFile)) {
		return entry, errors.New("a lesson must be in its course's folder")
	}
	for _, name := range compose.LessonFiles(entry.Path) {
		if file := (engine.File{Project: course.Project, Path: name}); file.Exists() {
			return specOf(file), nil
		}
	}
	_, err = entry.Stat()
	return entry, fmt.Errorf(
		"%w (a lesson is a document, or a folder with one that has the folder's name or is called index)", err)
}
