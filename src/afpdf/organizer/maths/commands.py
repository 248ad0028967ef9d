"""LaTeX's commands for signs and alphabets. All of them are known to KaTeX."""

from __future__ import annotations

from afpdf.organizer.lexicon.maths import OVERBRACE, OVERLINE, UNDERBRACE, UNDERLINE
from afpdf.organizer.types.formula import Alphabet

_LIST = """
    α=alpha β=beta γ=gamma δ=delta ϵ=epsilon ε=varepsilon ζ=zeta η=eta θ=theta ϑ=vartheta ι=iota κ=kappa ϰ=varkappa
    λ=lambda μ=mu ν=nu ξ=xi π=pi ϖ=varpi ρ=rho ϱ=varrho σ=sigma ς=varsigma τ=tau υ=upsilon ϕ=phi φ=varphi χ=chi ψ=psi
    ω=omega Γ=Gamma Δ=Delta Θ=Theta Λ=Lambda Ξ=Xi Π=Pi Σ=Sigma Υ=Upsilon ϒ=Upsilon Φ=Phi Ψ=Psi Ω=Omega ı=imath ȷ=jmath
    ℓ=ell ℏ=hbar ℜ=Re ℑ=Im ℘=wp ℵ=aleph ℶ=beth ℷ=gimel ℸ=daleth ∞=infty ∂=partial ∇=nabla ∅=emptyset ∀=forall
    ∃=exists ∄=nexists ¬=neg ⊤=top ⊥=perp ⊺=intercal ∠=angle ∡=measuredangle ∁=complement □=square ■=blacksquare
    √=surd ♭=flat ♮=natural ♯=sharp …=ldots ⋯=cdots ⋮=vdots ⋱=ddots †=dagger ‡=ddagger ′=prime ✓=checkmark
    ∑=sum ∏=prod ∐=coprod ∫=int ∬=iint ∭=iiint ∮=oint ∯=oiint ∰=oiiint ⋀=bigwedge ⋁=bigvee ⋂=bigcap ⋃=bigcup
    ⨀=bigodot ⨁=bigoplus ⨂=bigotimes ⨄=biguplus ⨆=bigsqcup ±=pm ∓=mp ×=times ÷=div ⋅=cdot ∘=circ ∗=ast ⋆=star
    •=bullet ∖=setminus \\=backslash ∪=cup ∩=cap ∧=wedge ∨=vee ⊕=oplus ⊖=ominus ⊗=otimes ⊘=oslash ⊙=odot ⊔=sqcup
    ⊓=sqcap ⊎=uplus ⋄=diamond ≀=wr ⋉=ltimes ⋊=rtimes ⋈=bowtie ▷=triangleright ◁=triangleleft ⊲=lhd ⊳=rhd ⊴=unlhd
    ⊵=unrhd ▶=blacktriangleright ◀=blacktriangleleft △=bigtriangleup ▽=bigtriangledown ⊞=boxplus ⊟=boxminus
    ⊠=boxtimes ⊡=boxdot ◯=bigcirc ≤=leq ≥=geq ⩽=leqslant ⩾=geqslant ≦=leqq ≧=geqq ≠=neq ≡=equiv ≈=approx ≊=approxeq
    ∼=sim ≃=simeq ≅=cong ≇=ncong ≁=nsim ≍=asymp ≐=doteq ≜=triangleq ∝=propto ≪=ll ≫=gg ≲=lesssim ≳=gtrsim
    ≺=prec ≻=succ ⪯=preceq ⪰=succeq ≼=preccurlyeq ≽=succcurlyeq ⊀=nprec ⊁=nsucc ≮=nless ≯=ngtr ≰=nleq ≱=ngeq
    ∈=in ∉=notin ∋=ni ⊂=subset ⊃=supset ⊆=subseteq ⊇=supseteq ⊊=subsetneq ⊋=supsetneq ⊈=nsubseteq ⊉=nsupseteq
    ⊏=sqsubset ⊐=sqsupset ⊑=sqsubseteq ⊒=sqsupseteq ⊢=vdash ⊣=dashv ⊨=vDash ⊩=Vdash ∤=nmid ⋔=pitchfork ⌣=smile
    ⌢=frown ∴=therefore ∵=because →=to ←=leftarrow ↔=leftrightarrow ⇒=Rightarrow ⇐=Leftarrow ⇔=Leftrightarrow
    ⟶=longrightarrow ⟵=longleftarrow ⟷=longleftrightarrow ⟹=Longrightarrow ⟸=Longleftarrow ⟺=Longleftrightarrow
    ↦=mapsto ⟼=longmapsto ↪=hookrightarrow ↩=hookleftarrow ↠=twoheadrightarrow ↑=uparrow ↓=downarrow ↕=updownarrow
    ⇑=Uparrow ⇓=Downarrow ↗=nearrow ↘=searrow ↖=nwarrow ↙=swarrow ⇌=rightleftharpoons ⇋=leftrightharpoons
    ⇀=rightharpoonup ⇝=rightsquigarrow ⊸=multimap ⟨=langle ⟩=rangle ⌊=lfloor ⌋=rfloor ⌈=lceil ⌉=rceil ⟦=llbracket
    ⟧=rrbracket ∥=| {={ }=} #=# $=$ %=% &=& _=_
"""
SIGNS = {entry[0]: "\\" + entry[2:] for entry in _LIST.split()}
SIGNS |= {
    "−": "-",
    "≔": ":=",
    "″": r"\prime\prime",
    "‴": r"\prime\prime\prime",
    "°": r"{}^{\circ}",
    "^": r"\wedge",
    "’": "'",
}
SIGNS |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))

ALPHABETS: dict[Alphabet, str] = {
    "upright": r"\mathrm",
    "italic": r"\mathit",
    "bold": r"\mathbf",
    "bold_italic": r"\boldsymbol",
    "calligraphic": r"\mathcal",
    "blackboard": r"\mathbb",
    "fraktur": r"\mathfrak",
    "sans": r"\mathsf",
    "mono": r"\mathtt",
}
TEXT_STYLES: dict[Alphabet, str] = {"bold": r"\textbf", "italic": r"\textit", "mono": r"\texttt"}

# Over one letter, and over more.
ACCENTS = {
    "\u0302": (r"\hat", r"\widehat"),
    "\u0303": (r"\tilde", r"\widetilde"),
    "\u0304": (r"\bar", r"\overline"),
    "\u20d7": (r"\vec", r"\overrightarrow"),
    "\u0307": (r"\dot",),
    "\u0308": (r"\ddot",),
    "\u030c": (r"\check",),
    "\u0306": (r"\breve",),
    "\u0301": (r"\acute",),
    "\u0300": (r"\grave",),
    "\u030a": (r"\mathring",),
    OVERLINE: (r"\overline",),
    UNDERLINE: (r"\underline",),
    OVERBRACE: (r"\overbrace",),
    UNDERBRACE: (r"\underbrace",),
}
MATRICES = {"()": "pmatrix", "[]": "bmatrix", "{}": "Bmatrix", "||": "vmatrix", "∥∥": "Vmatrix", "{": "cases"}
