package web

import (
	"cmp"
	"net/http"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/gradebook"
	"github.com/acklab/acklab/web/internal/view"
)

func (s *server) classesPage(r *http.Request, school view.School) (templ.Component, error) {
	classes, err := s.store.Classes(r.Context())
	return view.ClassesPage(school, classes, "", nil), err
}

func (s *server) createClass(_ http.ResponseWriter, r *http.Request) (string, error) {
	var id string
	name, err := cleanName("the class's name", r.PostFormValue("name"))
	if err == nil {
		id, err = s.store.CreateClass(r.Context(), name, newCode())
	}
	if err != nil {
		classes, _ := s.store.Classes(r.Context()) // the page has an error to show already
		return "", refused{err, view.ClassesPage(s.school(r), classes, r.PostFormValue("name"), err)}
	}
	return view.ClassPath(id), nil
}

func (s *server) classPage(r *http.Request, school view.School) (templ.Component, error) {
	class, err := s.store.Class(r.Context(), r.PathValue("class"))
	if err != nil {
		return nil, err
	}
	members, err := s.store.Roster(r.Context(), class.ID)
	books, booksErr := s.books(r.Context(), class.ID)
	page := view.Class{Invitation: view.Invitation{Class: class, Origin: s.origin(r)}, Members: gradebook.ByName(members), Books: books}
	return view.ClassPage(school, page), cmp.Or(err, booksErr)
}

func (s *server) setCode(_ http.ResponseWriter, r *http.Request) (string, error) {
	class, code := r.PathValue("class"), newCode()
	if r.PostFormValue("joining") == "closed" {
		code = ""
	}
	return view.ClassPath(class), s.store.SetCode(r.Context(), class, code)
}

func (s *server) deleteClass(_ http.ResponseWriter, r *http.Request) (string, error) {
	return "/classes", s.store.DeleteClass(r.Context(), r.PathValue("class"))
}

func (s *server) removeStudent(_ http.ResponseWriter, r *http.Request) (string, error) {
	class := r.PathValue("class")
	return view.ClassPath(class), s.store.RemoveMember(r.Context(), class, r.PathValue("seat"))
}
